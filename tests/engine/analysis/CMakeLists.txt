breakeven_test(analysis_test . breakeven_analysis)
