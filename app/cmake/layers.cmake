# kiln_layer(FOLDER SOURCES file... [USES folder...] [PUBLIC library...] [PRIVATE library...])
#
# Makes FOLDER the static library kiln_<folder>. Two things keep the layers in order: a layer can
# use only layers declared before it, and its headers are reached through an include folder of its
# own, so that including a layer that is not used fails to compile.
function(kiln_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PUBLIC;PRIVATE")
    string(REPLACE "/" "_" target "kiln_${folder}")
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    add_library(${target} STATIC ${arg_SOURCES})

    set(includes ${PROJECT_BINARY_DIR}/include/${target})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${includes}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${includes}/${folder} SYMBOLIC)
    target_include_directories(${target} PUBLIC ${includes})

    foreach(used IN LISTS arg_USES)
        string(REPLACE "/" "_" used_target "kiln_${used}")
        if(NOT TARGET ${used_target})
            message(FATAL_ERROR "The layer ${folder} may not use ${used}, which comes after it.")
        endif()
        target_link_libraries(${target} PUBLIC ${used_target})
    endforeach()
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
