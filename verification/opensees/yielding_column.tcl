# inputs/yielding_column.prm as a chain of masses and shear springs of unit area on a dashpot.
# Usage: OpenSees yielding_column.tcl [cell 0.125] [steps 20] [springs 100] [output FILE]

source [file dirname [info script]]/common.tcl
read_options [list cell 0.125 steps 20 springs 100 output $here/yielding_column.csv]

set layers [read_table $inputs/yielding_column.csv]
model basic -ndm 1 -ndf 1

# Node 1 is the surface. A truss of unit area carries the shear stress as its force.
set node 1
set depth 0.0
set material 0
node $node $depth
foreach layer [lrange $layers 0 end-1] {
  # MultiLinear follows Masing's rules on the backbone through these points.
  set iwan [iwan_springs $layer $springs 1e-6 0.03]
  set points {}
  foreach {modulus strain} [concat $iwan 0 2e3] {
    set stress 0
    foreach {other yield} $iwan {
      set stress [expr {$stress + $other * ($yield < 1 ? min($strain, $yield) : $strain)}]
    }
    lappend points $strain $stress
  }
  uniaxialMaterial MultiLinear [incr material] {*}$points

  set count [expr {int(ceil([dict get $layer thickness] / $cell))}]
  for {set k 0} {$k < $count} {incr k} {
    node [incr node] [set depth [expr {$depth + double([dict get $layer thickness]) / $count}]]
    element truss $node [expr {$node - 1}] $node 1.0 $material -rho [dict get $layer density]
  }
}

# Joyner and Chen's base: a dashpot with the rock's impedance, and that times the outcrop's velocity.
set impedance [expr {[dict get [lindex $layers end] density] * [dict get [lindex $layers end] vs]}]
set anchor [expr {$node + 1}]
node $anchor $depth
fix $anchor 1
uniaxialMaterial Viscous [incr material] $impedance 1
element zeroLength $anchor $anchor $node -mat $material -dir 1
define_outcrop_velocity
pattern Plain 1 1 {load $node $impedance}

constraints Plain
numberer Plain
system BandSPD
test NormDispIncr 1e-11 50
algorithm Newton
integrator Newmark 0.5 0.25
analysis Transient
write_traces $output {surface_x 1 1} $steps 7
