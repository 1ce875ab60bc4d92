# assay_embed(<target> <folder> <namespace> <function>)
# Compiles the text files under <folder> into <target>, as this function from relative path to contents:
#
#     const std::map<std::string_view, std::string_view>& <namespace>::<function>();
#
# The build runs this same file as a script, whenever one of them has changed.

if(CMAKE_SCRIPT_MODE_FILE)
    file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
    set(entries "")
    foreach(name ${names})
        file(READ ${FOLDER}/${name} text)
        string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    endforeach()
    file(WRITE ${OUTPUT} "#include <map>
#include <string_view>
namespace ${NAMESPACE} {
const std::map<std::string_view, std::string_view>& ${FUNCTION}() {
static const std::map<std::string_view, std::string_view> files{
${entries}};
return files;
}
}
")
    return()
endif()

function(assay_embed target folder namespace function)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -DNAMESPACE=${namespace}
                -DFUNCTION=${function} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
