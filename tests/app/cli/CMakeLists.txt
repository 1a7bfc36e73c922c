breakeven_test(cli_test . breakeven_test_support breakeven_report)
add_dependencies(cli_test breakeven-cli cpu_runners)
