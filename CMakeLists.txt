cmake_minimum_required(VERSION 3.20)
project(xar_ros C CXX)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/ros_wheels.cmake)
find_ros_wheels()

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(action_msgs REQUIRED)
find_package(std_msgs REQUIRED)
drop_missing_include_directories()

# Without rclcpp, as with the wheels, nothing can use C++ messages, which are half of the build.
ament_index_has_resource(has_rclcpp packages rclcpp)
if(NOT has_rclcpp)
  list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^[a-z_]+_cpp:")
endif()

# The generated libraries find each other from lib/ and from lib/python3.x/site-packages/xar_ros/.
set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../../..")
file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES action_msgs std_msgs)
ament_export_dependencies(rosidl_default_runtime)

# rosidl exports NumPy's include folder, which CMake refuses if .venv lies in the source folder.
set_target_properties(${PROJECT_NAME}__rosidl_generator_py PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "")

# Compiling each library as one file parses the headers once, not per interface. The files of
# type descriptions have private names in common, so they stay apart.
get_directory_property(libraries BUILDSYSTEM_TARGETS)
list(FILTER libraries INCLUDE REGEX "^${PROJECT_NAME}__rosidl_(typesupport_.*|generator_(c|py))$")
list(FILTER libraries EXCLUDE REGEX "introspection_cpp")
set_target_properties(${libraries} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_property(TARGET ${libraries} APPEND PROPERTY COMPILE_OPTIONS -Wno-redundant-decls)
get_target_property(descriptions ${PROJECT_NAME}__rosidl_generator_c SOURCES)
list(FILTER descriptions INCLUDE REGEX "__description.c$")
set_source_files_properties(${descriptions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# colcon's --symlink-install does the same, but starts a process for each link and each header.
option(LINK_SOURCES "Install links to the sources, so that an edit takes effect at once" OFF)

function(install_sources folder destination)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${folder}" ${folder}/*)
  list(FILTER sources EXCLUDE REGEX "__pycache__|^__init__.py$")
  foreach(source IN LISTS sources)
    get_filename_component(parent "${destination}/${source}" DIRECTORY)
    if(LINK_SOURCES)
      install(CODE "
        file(MAKE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/${parent}\")
        file(CREATE_LINK \"${PROJECT_SOURCE_DIR}/${folder}/${source}\"
          \"\${CMAKE_INSTALL_PREFIX}/${destination}/${source}\" SYMBOLIC)")
    else()
      install(FILES "${folder}/${source}" DESTINATION "${parent}")
    endif()
  endforeach()
endfunction()

# rosidl installs a Python package of this name, and the sources join it. Its empty __init__.py is
# replaced where it is generated, so that ours is installed whatever the order or the time stamps.
set(package_dir "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")
configure_file(${PROJECT_NAME}/__init__.py rosidl_generator_py/${PROJECT_NAME}/__init__.py COPYONLY)
install_sources(${PROJECT_NAME} "${package_dir}")
install_sources(resource "${package_dir}/resource")
install_sources(resource share/${PROJECT_NAME}/resource)
install_sources(launch share/${PROJECT_NAME}/launch)

# A wheel cannot know where Python will lie; its executables use the active environment.
if(SKBUILD)
  set(interpreter "/usr/bin/env python3")
else()
  set(interpreter "${Python3_EXECUTABLE}")
endif()

function(install_executable name module destination)
  configure_file(cmake/executable.py.in executables/${name} @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
      WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/executables/${name}" DESTINATION ${destination})
endfunction()

# Every module of xar_ros/nodes that defines main() is an executable for `ros2 run`.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_NAME}/nodes/*.py)
foreach(path IN LISTS modules)
  file(STRINGS "${path}" has_main REGEX "^def main\\(")
  if(has_main)
    get_filename_component(name "${path}" NAME_WE)
    install_executable(${name} ${PROJECT_NAME}.nodes.${name} lib/${PROJECT_NAME})
  endif()
endforeach()

if(NOT SKBUILD)
  install_executable(xar ${PROJECT_NAME}.cli.main bin)
endif()

if(BUILD_TESTING AND NOT SKBUILD)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(pytest test TIMEOUT 1800)
endif()

ament_package()
