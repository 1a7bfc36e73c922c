find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
breakeven_test(recording_test . breakeven_test_support ${RAPIDCHECK_LIBRARY})
