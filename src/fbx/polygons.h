#include "fbx/meshes/polygons.h"
