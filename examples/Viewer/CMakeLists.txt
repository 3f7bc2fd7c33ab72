find_package(VTK 9.4 REQUIRED COMPONENTS CommonCore InteractionStyle InteractionWidgets IOImage RenderingFreeType
                                         RenderingImage RenderingOpenGL2 RenderingUI)

add_executable(AccelViewer AccelViewer.cxx Window.cxx)
target_link_libraries(AccelViewer PRIVATE AccelExamples ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS AccelViewer MODULES ${VTK_LIBRARIES})
