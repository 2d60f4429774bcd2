# inputs/yielding_valley.prm in plane strain, on four-node quadrilaterals that follow the valley's floor.
# Usage: OpenSees yielding_valley.tcl [columns 48] [steps 4] [springs 32] [output FILE]
#
# The valley is symmetric and the soil's law is odd, so horizontal shaking moves neither the axis nor the
# periodic sides vertically. The model is the eastern half, with those two edges held vertically.

source [file dirname [info script]]/common.tcl
read_options [list columns 48 steps 4 springs 32 output $here/yielding_valley.csv]

if {$columns % 12 != 0} {error "columns must be a multiple of 12, so that the receivers are nodes"}

lassign [read_table $inputs/yielding_valley.csv] soil rock half_space
set raster [read_lines $inputs/yielding_valley.asc]
set half_width [expr {-[lindex $raster 2 1]}]
set pixel [lindex $raster 4 1]
set width [expr {$half_width / $columns}]
set soil_rows [expr {$columns / 2}]
set rows [expr {$soil_rows + $columns / 2}]

proc floor_elevation {east} {
  set place [expr {($east + $::half_width) / $::pixel}]
  set k [expr {min(int($place), [llength [lindex $::raster 5]] - 2)}]
  lassign [lrange [lindex $::raster 5] $k $k+1] before after
  return [expr {$before + ($after - $before) * ($place - $k)}]
}

proc node_at {column row} {expr {1 + $column + ($::columns + 1) * $row}}

model basic -ndm 2 -ndf 2
for {set i 0} {$i <= $columns} {incr i} {
  set floor [floor_elevation [expr {$i * $width}]]
  for {set j 0} {$j <= $rows} {incr j} {
    if {$j <= $soil_rows} {
      set z [expr {$floor * $j / $soil_rows}]
    } else {
      # The rock's rows grow downwards.
      set part [expr {double($j - $soil_rows) / ($rows - $soil_rows)}]
      set z [expr {$floor + ([dict get $rock bottom] - $floor) * $part * (0.4 + 0.6 * $part)}]
    }
    node [node_at $i $j] [expr {$i * $width}] $z
    if {$i == 0 || $i == $columns} {fix [node_at $i $j] 0 1}
  }
}

proc bulk_modulus {layer} {
  dict with layer {return [expr {$density * ($vp**2 - 4.0 / 3 * $vs**2)}]}
}

# Von Mises materials in parallel. The last, which never yields, has all of the bulk modulus.
set material 10
set parts {}
foreach {modulus strain} [iwan_springs $soil $springs 1e-5 0.01] {
  set yield [expr {sqrt(3) * $modulus * $strain}]
  set bulk [expr {$strain > 1 ? [bulk_modulus $soil] : 0}]
  nDMaterial J2Plasticity [incr material] $bulk $modulus $yield $yield 0 0
  lappend parts $material
}
nDMaterial Parallel3D 3 {*}$parts
nDMaterial PlaneStrain 1 3

set bulk [bulk_modulus $rock]
set shear [shear_modulus $rock]
nDMaterial ElasticIsotropic 2 [expr {9 * $bulk * $shear / (3 * $bulk + $shear)}] \
  [expr {(3 * $bulk - 2 * $shear) / (6 * $bulk + 2 * $shear)}]

# Each corner has a quarter of its element's mass.
set element 0
for {set j 0} {$j < $rows} {incr j} {
  for {set i 0} {$i < $columns} {incr i} {
    set corners [list [node_at $i [expr {$j + 1}]] [node_at [expr {$i + 1}] [expr {$j + 1}]] \
                      [node_at [expr {$i + 1}] $j] [node_at $i $j]]
    element SSPquad [incr element] {*}$corners [expr {$j < $soil_rows ? 1 : 2}] PlaneStrain 1.0
    lassign [lmap corner $corners {nodeCoord $corner 2}] z1 z2 z3 z4
    set density [dict get [expr {$j < $soil_rows ? $soil : $rock}] density]
    set share [expr {$density * $width * ($z3 + $z4 - $z1 - $z2) / 8}]
    foreach corner $corners {lappend masses($corner) $share}
  }
}
foreach {node shares} [array get masses] {mass $node {*}[lrepeat 2 [tcl::mathop::+ {*}$shares]]}

# Lysmer's dashpots under the base, and the shear impedance times the outcrop's velocity.
define_outcrop_velocity
pattern Plain 1 1 {
  for {set i 0} {$i <= $columns} {incr i} {
    set area [expr {$i == 0 || $i == $columns ? $width / 2 : $width}]
    set tangential [expr {$area * [dict get $half_space density] * [dict get $half_space vs]}]
    set normal [expr {$area * [dict get $half_space density] * [dict get $half_space vp]}]
    set anchor [node_at $i [expr {$rows + 1}]]
    node $anchor {*}[nodeCoord [node_at $i $rows]]
    fix $anchor 1 1
    uniaxialMaterial Viscous [incr material] $tangential 1
    uniaxialMaterial Viscous [incr material] $normal 1
    element zeroLength [incr element] $anchor [node_at $i $rows] \
      -mat [expr {$material - 1}] $material -dir 1 2
    load [node_at $i $rows] $tangential 0
  }
}

constraints Plain
numberer Plain
system BandSPD
test NormDispIncr 1e-7 200
algorithm ModifiedNewton -initial -factorOnce
integrator Newmark 0.5 0.25
analysis Transient

proc surface_node {east} {node_at [expr {round($east / $::width)}] 0}

write_traces $output [list centre_x [surface_node 0] 1 flank_x [surface_node 10] 1 \
                           flank_z [surface_node 10] 2 rim_x [surface_node 20] 1] $steps 7
