jiban_core_test(test_soil boring_log.cc constant_q.cc curves.cc iwan.cc loops.cc profile.cc)
