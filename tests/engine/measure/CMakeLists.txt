breakeven_test(measure_test . breakeven_measure)
