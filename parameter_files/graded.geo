// A block of rock with a spherical cavity, for the benchmark of the coarse solvers. Its cells grow 30-fold from
// the cavity outwards. Mesh it with 'gmsh -3 graded.geo', and refine it with '-clscale 0.5'.

SetFactory("OpenCASCADE");
Box(1) = {-50, -40, -60, 100, 90, 60};
Sphere(2) = {0, 0, -8, 2};
BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};

cavity() = Surface In BoundingBox{-3, -3, -11, 3, 3, -5};
top() = Surface In BoundingBox{-51, -41, -1, 51, 51, 1};
far() = Surface{:};
far() -= {cavity(), top()};
Physical Volume("rock") = {3};
Physical Surface("cavity") = {cavity()};
Physical Surface("far") = {far()};

Field[1] = MathEval;
Field[1].F = "min(0.25 * sqrt(x^2 + y^2 + (z + 8)^2), 15)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
