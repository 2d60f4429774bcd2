jiban_core_test(test_base text.cc table.cc receiver.cc units.cc)
