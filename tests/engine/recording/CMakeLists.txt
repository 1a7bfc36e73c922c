breakeven_test(recording_test . breakeven_test_support)
