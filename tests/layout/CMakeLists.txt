breakeven_test(layout_test .)
