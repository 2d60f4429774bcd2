jiban_core_test(test_soil constant_q.cc curves.cc iwan.cc loops.cc profile.cc)
