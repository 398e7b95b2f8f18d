# Each layer may use only those above it.

kiln_layer(data
    SOURCES compare.cpp datafile.cpp datatype.cpp elementtype.cpp files.cpp fill.cpp image.cpp
            npy.cpp number.cpp overview.cpp picture.cpp summary.cpp table.cpp text.cpp units.cpp
    PUBLIC fmt::fmt tl::expected Threads::Threads
    PRIVATE Boost::headers ImathHalf ${STB_LIBRARY})
# The loops over whole buffers live here.
target_compile_options(kiln_data PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -ffp-contract=off)

kiln_layer(plan
    SOURCES buildlog.cpp device.cpp diagnostic.cpp edit.cpp event.cpp oclgrindlog.cpp outcome.cpp plan.cpp
            program.cpp shape.cpp
    USES data)

kiln_layer(opencl
    SOURCES contents.cpp discovery.cpp drivers.cpp errors.cpp executor.cpp inspection.cpp
            memory.cpp oclgrind.cpp passrunner.cpp pocl.cpp programs.cpp properties.cpp propertyvalue.cpp
            recorder.cpp residence.cpp session.cpp
    USES plan
    PRIVATE OpenCL::OpenCL)
# These see the names of OpenCL 3.0, and the others only those of 1.2.
set_source_files_properties(opencl/errors.cpp opencl/properties.cpp opencl/propertyvalue.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(kiln_opencl PRIVATE
    KILN_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")

kiln_layer(opencl/intercept
    SOURCES hooks.cpp journal.cpp snapshot.cpp watcher.cpp
    USES plan)
target_compile_options(kiln_opencl_intercept PRIVATE -fno-sanitize=all)
target_compile_definitions(kiln_opencl_intercept PUBLIC CL_TARGET_OPENCL_VERSION=300)

kiln_layer(worker/protocol
    SOURCES messages.cpp
    USES plan
    PRIVATE Boost::headers cereal::cereal)

kiln_layer(worker/server
    SOURCES printcapture.cpp server.cpp
    USES opencl worker/protocol)

kiln_layer(worker/client
    SOURCES obituary.cpp pool.cpp process.cpp worker.cpp
    USES worker/protocol)
file(RELATIVE_PATH programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(kiln_worker_client PRIVATE KILN_PROGRAMS_FROM_LIBRARY="${programs}")

file(READ language/reference.txt REFERENCE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS language/reference.txt)
configure_file(language/referencetext.h.in generated/referencetext.h @ONLY)
kiln_layer(language
    SOURCES accessmodel.cpp analysis.cpp bundle.cpp cursor.cpp formula.cpp joining.cpp layout.cpp
            signature.cpp syntaxreader.cpp syntaxtree.cpp tracer.cpp tracercalls.cpp
            tracerexpressions.cpp unit.cpp vocabulary.cpp
            # For an editor
            completion.cpp mistakes.cpp narrowing.cpp parsed.cpp reference.cpp service.cpp unwrap.cpp warnings.cpp
            # Porting
            cudaterms.cpp portdeclarations.cpp portexpressions.cpp portheaders.cpp porting.cpp portpointers.cpp
            portwords.cpp
    USES plan
    PUBLIC Boost::headers
    PRIVATE LibClang)
target_include_directories(kiln_language PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

kiln_layer(project
    SOURCES exercise.cpp expression.cpp expressionparser.cpp knobs.cpp machines.cpp project.cpp scope.cpp sources.cpp
            space.cpp
            # The file
            projectreader.cpp projectwriter.cpp tablereader.cpp tomledit.cpp tomltext.cpp
            # Guessing
            attemptlaunch.cpp attemptmemory.cpp bounds.cpp guess.cpp guesslaunch.cpp roles.cpp
            sizing.cpp valuation.cpp
            # Planning
            planbuffers.cpp plancode.cpp plancontents.cpp planexpectations.cpp planlaunch.cpp
            planner.cpp plansteps.cpp
    USES language
    PRIVATE tomlplusplus::tomlplusplus)

foreach(part state tape races access groups)
    file(READ check/runtime/${part}.cl text)
    string(APPEND CHECK_RUNTIME "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS check/runtime/${part}.cl)
endforeach()
configure_file(check/runtimetext.h.in generated/runtimetext.h @ONLY)
kiln_layer(check
    SOURCES checkedplan.cpp checker.cpp findings.cpp launches.cpp printed.cpp
            # Instrumenting
            flow.cpp instrumented.cpp preprocess.cpp rewritebuiltins.cpp rewritecounts.cpp
            rewriteexpressions.cpp rewritememory.cpp rewriter.cpp rewritestatements.cpp
            rewritebarriers.cpp uniformity.cpp
            # Debugging
            condition.cpp debugger.cpp history.cpp recording.cpp values.cpp
            # Showing a group
            touches.cpp warps.cpp
    USES project worker/client)
target_include_directories(kiln_check PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(kiln_check PUBLIC KILN_CLANG_PROGRAM="${CLANG_PROGRAM}")

kiln_layer(measure
    SOURCES explanation.cpp profile.cpp sampling.cpp search.cpp station.cpp study.cpp timing.cpp
            tracefindings.cpp tracesummary.cpp
    USES check)

foreach(host cfamily c cpp python)
    file(READ exchange/hosts/${host}.txt HOST_${host})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exchange/hosts/${host}.txt)
endforeach()
configure_file(exchange/hosttexts.h.in generated/hosttexts.h @ONLY)
kiln_layer(exchange
    SOURCES hostcode.cpp hostcommands.cpp hostcontents.cpp hostexpression.cpp hostwriter.cpp
            phrasebook.cpp
            # Results
            chart.cpp htmlreport.cpp labchart.cpp listing.cpp recordedtimes.cpp runrecord.cpp scenes.cpp studycharts.cpp
            studyfiles.cpp tuningjournal.cpp
            # Traces
            jsonlist.cpp spoolreader.cpp timelinebuilder.cpp trace.cpp tracereader.cpp tracetables.cpp
    USES measure
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson)
target_include_directories(kiln_exchange PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

kiln_layer(lessons
    SOURCES assignment.cpp handout.cpp lesson.cpp marks.cpp progress.cpp sandbox.cpp
    USES project worker/client
    PRIVATE nlohmann_json::nlohmann_json LibArchive::LibArchive)

kiln_layer(workflow
    SOURCES candidates.cpp check.cpp compare.cpp correction.cpp crew.cpp debugsession.cpp debugsession.h
            document.cpp explain.cpp history.cpp historykeeper.cpp historykeeper.h run.cpp setup.cpp
            inspector.cpp inspector.h lab.cpp lab.h placement.cpp recordings.cpp slide.cpp
            attempt.cpp course.cpp course.h generated.cpp grading.cpp portreview.cpp tools.cpp recovery.cpp recovery.h
            capture.cpp commandline.cpp extraction.cpp tracesession.cpp tracesession.h
            handingout.cpp livemode.cpp livemode.h marker.cpp mending.cpp scriptattempt.cpp
            studies.cpp studies.h trials.cpp tune.cpp tunefinal.cpp verdict.cpp
            workbench.cpp workbench.h workbenchjobs.cpp
            workspace.cpp workspace.h
    USES project check measure exchange lessons
    PUBLIC Qt6::Core)
file(RELATIVE_PATH layer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/kiln)
set_property(SOURCE workflow/capture.cpp PROPERTY COMPILE_DEFINITIONS
    KILN_LAYER_FOLDER="${layer_folder}" KILN_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
set_target_properties(kiln_workflow PROPERTIES AUTOMOC ON)
