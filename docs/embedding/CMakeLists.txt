cmake_minimum_required(VERSION 3.25)
project(Verdict LANGUAGES CXX)

find_package(Kiln 0.1 REQUIRED)
add_executable(verdict verdict.cpp)
target_link_libraries(verdict PRIVATE Kiln::Core)
