breakeven_test(model_test . breakeven_model)
