breakeven_test(operations_test . breakeven_operations)
