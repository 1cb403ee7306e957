// An index of the elements of a model document that a still scene needs. All others are dropped with what they hold,
// which takes out scripts, connectors and the templates of load creators.
#ifndef RR_DEMO3D_DOCUMENT_H
#define RR_DEMO3D_DOCUMENT_H

#include "archive/xml.h"
#include "scene/builder.h"

// clang-format off
#define DEMO3D_TAGS(X) \
  X(e) X(E) X(Header) X(Version) X(Resources) X(Scene) X(Visuals) X(V) X(C) X(N) X(Id) X(LR) X(AS) X(P) X(key) \
  X(val) X(Name) X(Scale) X(Visible) X(Layer) X(CastsShadow) X(MeshLibrary) X(Meshes) X(Mesh) X(MeshData) X(MF) \
  X(VF) X(D) X(I) X(IF) X(A) X(TextureLibrary) X(Textures) X(Image) X(bytes) X(LayerLibrary) X(LayersFile) X(Layers) \
  X(Color) X(SerializedObjects) X(IsEnabled) X(Renderables) X(MeshReference) X(MaterialProperties) X(Material) \
  X(Materials) X(MeshMaterial) X(MeshMaterials) X(Diffuse) X(Transparency) X(Reflectivity) X(Luminosity) X(Texture) \
  X(TextureReference) X(NormalTexture) X(NormalTextureReference) X(LightType) X(Intensity) X(CastsShadows) \
  X(Cameras) X(DefaultCamera) X(Position) X(Target) X(Text) X(LineHeight) X(FontFamily) X(VerticalAlign) X(Width) \
  X(Height) X(Depth) X(Length) X(Thickness) X(Radius) X(InnerRadius) X(StartAngle) X(Angle) X(StepAngle) \
  X(RadiusRatio) X(ConeRatio) X(Slices) X(BaseRatio) X(WidthScale) X(HeightScale) X(OuterMaterial) X(CornerXmaxZmax) \
  X(CornerXmaxZmin) X(CornerXminZmin) X(CornerXminZmax) X(EndYmax) X(EndYmin) X(BeltLength) X(BeltWidth) \
  X(BeltDiameter) X(CenterDiameter) X(BeltCenterHeight) X(UseBeltCenterHeight) X(BeltCapStart) X(BeltCapEnd) \
  X(CenterVisible) X(StartPadding) X(EndPadding) X(LeftPadding) X(RightPadding) X(SurfaceMaterial) \
  X(SurfaceSideMaterial) X(LeftSide) X(RightSide) X(StartStop) X(EndStop) X(SideVisible)
// clang-format on

#define DEMO3D_TAG_ID(name) TAG_##name,
typedef enum { DEMO3D_TAGS(DEMO3D_TAG_ID) TAG_COUNT } demo3d_tag;

// It has at most one property of each name, so finding one takes bounded time, and any number of items.
typedef struct demo3d_element {
  struct demo3d_element *parent, *properties, *items, *last_item, *next;
  rr_text text;
  rr_text type, name, key;  // Of an item: its attributes `xsi:type` without a prefix, `Name`, and `Key` or `Parent`.
  uint8_t tag;
} demo3d_element;

typedef struct {
  rr_builder *builder;
  rr_xml xml;
  demo3d_element *root, *open;
  uint32_t open_depth, visual_count;
  rr_map tag_by_name;
} demo3d_document;

// The caller steps and frees document->xml. The index lasts until the import ends.
RR_NODISCARD bool demo3d_document_open(demo3d_document *document, rr_builder *builder, rr_text name, rr_bytes bytes);

// Each of these takes NULL for an element, which has nothing.
const demo3d_element *demo3d_get(const demo3d_element *element, demo3d_tag tag);
const demo3d_element *demo3d_either(const demo3d_element *element, demo3d_tag tag, demo3d_tag otherwise);
// The first item of a property.
const demo3d_element *demo3d_items(const demo3d_element *element, demo3d_tag tag);
// A property's text as it is written, and without white space around it.
rr_text demo3d_text(const demo3d_element *element, demo3d_tag tag);
rr_text demo3d_word(const demo3d_element *element, demo3d_tag tag);
// The `Id` within a property.
rr_text demo3d_reference(const demo3d_element *element, demo3d_tag tag);

// A property that is absent takes its default, and one that is invalid does too, with a warning.
float demo3d_number(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, float otherwise);
bool demo3d_switch(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, bool otherwise);
// The default is opaque white.
void demo3d_color(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, float rgba[4]);
// `values` holds the defaults, which empty fields keep.
void demo3d_numbers(rr_builder *builder, const demo3d_element *element, demo3d_tag tag, float *values, size_t count);

#endif
