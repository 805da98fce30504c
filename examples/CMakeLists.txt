cmake_minimum_required(VERSION 3.22)
project(riemetric_examples LANGUAGES CXX)

if(NOT TARGET riemetric::riemetric)
  find_package(riemetric 0.1 REQUIRED)
endif()

add_executable(rank_images rank_images.cpp)
target_link_libraries(rank_images PRIVATE riemetric::riemetric)
