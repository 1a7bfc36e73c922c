breakeven_test(report_test . breakeven_report)
