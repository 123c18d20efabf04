// TinyGLTF is compiled from its header, so that it uses the same C++ library as the rest of the program.

#define TINYGLTF_IMPLEMENTATION
#include "kinds/gltf/tiny_gltf.hpp"
