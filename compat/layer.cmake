# The objects of src/base that keep no state, and so may be linked beside anywarp itself.
add_library(anywarp_base STATIC
            "$<FILTER:$<TARGET_OBJECTS:anywarp_objects>,INCLUDE,/base/(buffer|region|sources|strings|token|os/)>")
set_target_properties(anywarp_base PROPERTIES LINKER_LANGUAGE C)

# anywarp_layer(NAME EXPORTS HEADERS PUBLIC|PRIVATE) makes anywarp::NAME and anywarp::NAME_static
# from the target NAME_objects. EXPORTS lists their symbols, HEADERS is their folder of headers, and
# the last says whether their users link anywarp itself too.
function(anywarp_layer name exports headers scope)
    set(objects $<TARGET_OBJECTS:${name}_objects>)

    # The shared library exports only what the headers declare, since all else is hidden.
    add_library(anywarp_${name} SHARED ${objects})
    set_target_properties(anywarp_${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                                                     INSTALL_RPATH $ORIGIN)
    target_link_libraries(anywarp_${name} ${scope} anywarp PRIVATE anywarp_base ${system_libraries})
    set(make_local --localize-hidden)
    if(WIN32) # where nothing is hidden
        anywarp_dll_exports(anywarp_${name} ${exports})
        set(make_local --keep-global-symbols=${exports})
    endif()

    # The static one is one object whose hidden names are local, so none clashes with a program's.
    add_custom_command(
        OUTPUT ${name}.o
        COMMAND ${CMAKE_LINKER} -r -o ${name}.o ${objects} $<TARGET_FILE:anywarp_base>
        COMMAND ${CMAKE_OBJCOPY} ${make_local} ${name}.o
        DEPENDS ${name}_objects ${objects} anywarp_base
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(anywarp_${name}_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    set_target_properties(anywarp_${name}_static PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(anywarp_${name}_static ${scope} anywarp_static)

    string(REPLACE _ - file anywarp-${name})
    foreach(each ${name} ${name}_static)
        set_target_properties(anywarp_${each} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${each})
        target_include_directories(anywarp_${each} INTERFACE $<BUILD_INTERFACE:${headers}>
                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/${file}>)
        add_library(anywarp::${each} ALIAS anywarp_${each})
    endforeach()
endfunction()
