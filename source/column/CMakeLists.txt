target_sources(jiban_core PRIVATE column.cc deconvolution.cc equivalent_linear.cc nonlinear.cc variation.cc)
