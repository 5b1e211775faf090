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

# The generated libraries find each other from lib/ and from lib/python3.x/site-packages/xar_ros/.
set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../../..")
file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES action_msgs std_msgs)
ament_export_dependencies(rosidl_default_runtime)

# rosidl exports NumPy's include folder, which CMake refuses if .venv lies in the source folder.
set_target_properties(${PROJECT_NAME}__rosidl_generator_py PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "")

# Compiling each of these libraries as one file parses the big C++ headers once, not per interface.
get_directory_property(libraries BUILDSYSTEM_TARGETS)
list(FILTER libraries INCLUDE REGEX "__rosidl_(typesupport_(fastrtps_)?c(pp)?|generator_py)$")
set_target_properties(${libraries} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_property(TARGET ${libraries} APPEND PROPERTY COMPILE_OPTIONS -Wno-redundant-decls)

# rosidl installs a Python package of this name, and the sources join it. Its empty __init__.py is
# replaced where it is generated, so that ours is installed whatever the order or the time stamps.
set(package_dir "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")
configure_file(${PROJECT_NAME}/__init__.py rosidl_generator_py/${PROJECT_NAME}/__init__.py COPYONLY)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${PROJECT_NAME}"
  ${PROJECT_NAME}/*)
list(FILTER sources EXCLUDE REGEX "__pycache__|^__init__.py$")
foreach(source IN LISTS sources)
  get_filename_component(folder "${source}" DIRECTORY)
  install(FILES "${PROJECT_NAME}/${source}" DESTINATION "${package_dir}/${folder}")
endforeach()
install(DIRECTORY resource DESTINATION "${package_dir}")
install(DIRECTORY launch resource DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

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
