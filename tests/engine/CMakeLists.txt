find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

foreach(folder platform model operations recording input measure predict analysis runners schedule remote report importing
    comparison lessons)
    breakeven_test(${folder}_test ${folder} breakeven_test_support breakeven_${folder})
endforeach()
target_link_libraries(recording_test PRIVATE ${RAPIDCHECK_LIBRARY})
target_link_libraries(schedule_test PRIVATE breakeven_comparison)
target_link_libraries(report_test PRIVATE breakeven_exports)
target_link_libraries(importing_test PRIVATE breakeven_exports)
target_link_libraries(predict_test PRIVATE breakeven_exports)

breakeven_test(profile_test "profile;traces;estimate" breakeven_test_support breakeven_traces breakeven_advice)
