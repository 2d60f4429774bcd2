# What the two models share: the input files, the soil's backbone, the absorbing base and the time steps.
# Units are SI. The unknowns are total displacements.

set here [file dirname [file normalize [info script]]]
set inputs $here/../inputs
set pi [expr {acos(-1)}]

# The interval of the stored traces.
set output_step 0.005

# Sets the variables named in the defaults, or else from the command line's pairs of name and value.
proc read_options {defaults} {
  foreach {name value} [concat $defaults $::argv] {
    if {![dict exists $defaults $name]} {
      error "unknown option '$name'; the options are [dict keys $defaults]"
    }
    set ::$name $value
  }
}

proc read_lines {path} {
  set file [open $path]
  set lines [split [string trim [read $file]] \n]
  close $file
  return [lsearch -all -inline -not $lines #*]
}

# The rows of a CSV file, each as a dictionary by heading.
proc read_table {path} {
  set lines [lassign [read_lines $path] header]
  return [lmap line $lines {
    set row {}
    foreach heading [split $header ,] cell [split $line ,] {dict set row $heading $cell}
    set row
  }]
}

proc shear_modulus {layer} {
  dict with layer {return [expr {double($density) * $vs**2}]}
}

# The tangent modulus over G0 of the Ramberg-Osgood backbone strain = s (1 + (2 s / reference strain)^b),
# where s is the stress over G0.
proc tangent_ratio {layer strain} {
  dict with layer {}
  set b [expr {2 * $::pi * $hmax / (2 - $::pi * $hmax)}]
  set s $strain
  for {set iteration 0} {$iteration < 50} {incr iteration} {
    set power [expr {(2 * $s / $reference_strain)**$b}]
    set slope [expr {1 + (1 + $b) * $power}]
    set s [expr {$s - ($s * (1 + $power) - $strain) / $slope}]
  }
  return [expr {1 / $slope}]
}

# Iwan's model of a layer: pairs of shear modulus and yield strain of elastic-perfectly plastic springs in
# parallel. Each takes what the tangent modulus loses over its range of strains. The last one never yields.
proc iwan_springs {layer count least greatest} {
  set modulus [shear_modulus $layer]
  set springs {}
  set before 1.0
  if {[dict get $layer hmax] ne ""} {
    set growth [expr {($greatest / $least)**(1.0 / $count)}]
    for {set k 1} {$k <= $count} {incr k} {
      set end [expr {$least * $growth**$k}]
      set after [tangent_ratio $layer $end]
      lappend springs [expr {$modulus * ($before - $after)}] [expr {$end / sqrt($growth)}]
      set before $after
    }
  }
  return [lappend springs [expr {$modulus * $before}] 1e3]
}

# Time series 1: the outcrop's velocity, from the record's east component with cubics between its samples.
proc define_outcrop_velocity {} {
  set rows [read_table $::here/../../parameter_files/synthetic_motion.csv]
  set parts 20
  set step [expr {[dict get [lindex $rows 1] "time (s)"] / $parts}]
  set record [lmap row $rows {dict get $row "east (m/s2)"}]
  set velocity 0.0
  set values $velocity
  set record [concat 0 $record 0]
  for {set sample 0} {$sample + 3 < [llength $record]} {incr sample} {
    lassign [lrange $record $sample $sample+3] a b c d
    for {set k 0} {$k < $parts} {incr k} {
      set x [expr {($k + 0.5) / $parts}]
      set acceleration [expr {$x * ($x - 1) * (($x + 1) * $d - ($x - 2) * $a) / 6
                              + ($x + 1) * ($x - 2) * (($x - 1) * $b - $x * $c) / 2}]
      lappend values [set velocity [expr {$velocity + $step * $acceleration}]]
    }
  }
  timeSeries Path 1 -dt $step -values $values
}

# Steps to the end, and writes the velocities of the channels: triples of heading, node and direction.
proc write_traces {path channels steps_per_output end_time} {
  set lines [list [join [concat time [lmap {heading node direction} $channels {set heading}]] ,]]
  for {set k 0} {$k <= round($end_time / $::output_step)} {incr k} {
    if {$k > 0 && [analyze $steps_per_output [expr {$::output_step / $steps_per_output}]] != 0} {
      error "the analysis failed at [getTime] s"
    }
    set values [lmap {heading node direction} $channels {format %.5f [nodeVel $node $direction]}]
    lappend lines [join [concat [format %.3f [expr {$k * $::output_step}]] $values] ,]
  }
  set file [open $path w]
  puts $file [join $lines \n]
  close $file
}
