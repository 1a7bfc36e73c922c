find_package(Qt6 REQUIRED COMPONENTS Test)

breakeven_test(classroom_test . window_driver breakeven_test_support)
