breakeven_test(sweep_test . breakeven_test_support)
