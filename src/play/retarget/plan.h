// What js/core/retarget works out once for a clip and a character, and retarget.c follows for each frame. A plan is
// read-only bytes without pointers, aligned to 16.
//
// The stage works in body space: Y is up, the floor is at 0, the character's home faces +Z, and lengths are the
// character's. A bone's rotation there is anatomical. It is the identity in a T-pose with the palms down and the feet
// flat, whatever axes the rig's joints have, so it means the same on any figure.
#ifndef RR_PLAY_RETARGET_PLAN_H
#define RR_PLAY_RETARGET_PLAN_H

#include "scene/block.h"

// The stage keeps this many readings, and as many bones, on the stack. The longest spine that the plan drives, with
// all its twist bones, needs about half.
#define RR_MOST_BONES 128  // Shared with JS.

typedef enum {
  RR_BONE_GROUND,  // It stays still.
  RR_BONE_TRAVEL,  // It glides on the floor, under the hips.
  RR_BONE_HIPS,    // Its place is half way between the thighs. The bones of the plan's list start here.
} rr_fixed_bone;   // Shared with JS.

// Items of one type, at a byte offset from the start of the plan.
typedef struct {
  uint32_t offset, count;
} rr_plan_list;

#define RR_PLAN_AT(plan, type, list) ((const type *)((const uint8_t *)(plan) + (list).offset))
#define RR_PLAN_ITEMS(plan, type, member) RR_PLAN_AT(plan, type, (plan)->member)

// How to read four anatomical rotations from the source. A reading's number is four times its group's, plus its lane.
typedef struct {
  rr_vec4x4 frame;  // The anatomical frame, in the node's own.
  rr_f32x4 mirror;  // -1 for a node with a negative scale, whose matrix is a rotation once it is negated; else 1.
  // The frame is then swung until this axis points from one node to the other, unless they are the same.
  rr_vec3x4 axis;
  int32_t nodes[RR_LANES], from[RR_LANES], to[RR_LANES];
  uint32_t swings;   // Whether any lane does.
} rr_reading_group;  // Shared with JS.

// A bone of the character. Its parent comes before it, and is the anatomical one, whatever the rig's hierarchy says.
typedef struct {
  rr_f32x4 offset;  // In the parent's frame.
  uint32_t parent, reading, next_reading;
  float blend;  // Towards the next reading, for a spine with other joints than the source's.
} rr_bone;      // Shared with JS.

// A further bone, after those of the list: `base`, rolled about its length by a share of a joint's twist.
typedef struct {
  rr_f32x4 axis;
  rr_f32x4 neutral;  // The rotation of `inner`, in the frame of `outer`, that has no twist.
  uint32_t base, outer, inner;
  float share;
} rr_twist;  // Shared with JS.

// Four nodes of the character that follow bones. A carrier is the bone that the node's parent moves with.
typedef struct {
  rr_vec4x4 before, after;  // A local rotation is before * (the bone's, in the carrier's frame) * after.
  uint32_t nodes[RR_LANES], bones[RR_LANES], carriers[RR_LANES];
} rr_follower_group;  // Shared with JS.

// A follower that its parent does not carry to its place, such as the hips, or a foot that hangs from the root.
typedef struct {
  rr_f32x4 offset;        // Its place in the bone's frame.
  rr_f32x4 origin, turn;  // The carrier's frame in the parent node's space,
  float scale;            // and a unit of length there.
  uint32_t node, bone, carrier;
} rr_placing;  // Shared with JS.

// Over this time a source foot stands still, and so does the character's.
typedef struct {
  // The ball of the character's foot less that of the source's, across the floor; and in Y, what settles it there.
  rr_f32x4 offset;
  float fade_in, start, end, fade_out;  // In seconds, rising. Contacts are in order, and a fade ends by the next start.
} rr_contact;                           // Shared with JS.

typedef struct {
  rr_f32x4 heel, ball;  // In the foot's frame: a point of the sole, and the centre of what the foot rolls on.
  rr_f32x4 source_heel, source_ball;
  float ball_radius, source_ball_radius;
  uint32_t thigh;  // The bones of the shin and the foot come next.
  int32_t source_foot;
  uint32_t toes;    // A bone, or 0.
  float toe_reach;  // From its joint to its tip.
  rr_plan_list contacts;
} rr_leg;  // Shared with JS.

typedef struct {
  rr_f32x4 tip, source_tip;  // Of the open hand, in its frame. A source without fingers has it at the wrist.
  float clearance;           // How much thicker the hand is than the source's, from its middle outwards.
  uint32_t upper_arm;        // The bones of the forearm and the hand come next.
  int32_t source_hand;
} rr_arm;  // Shared with JS.

// An ellipsoid within the flesh of the hips, the chest, the head or a knee, in its bone's frame.
typedef struct {
  rr_f32x4 centre, radii;
  float reach;  // No part of it is further from the bone.
  uint32_t bone;
} rr_bulk;  // Shared with JS.

// How four neighbouring nodes follow their source nodes. A change of a joint's axes or units is linear in the numbers
// of a translation, a quaternion or a scale, so it is kept as the image of each of them; a vector's fourth is 1.
typedef struct {
  uint32_t group;
  uint32_t is_copy;          // The whole group is the source's, as between two exports of one rig.
  uint32_t drives, changes;  // RR_DRIVES bits: the parts that some lane takes, and those that are not just copied.
  uint32_t is_aligned;       // The sources are one group, in the same order.
  uint32_t source_floats[RR_LANES];      // Where each lane's source begins in its local pose.
  rr_u32x4 translated, rotated, scaled;  // The lanes that take each part.
  rr_vec3x4 translation[4], scale[4];
  rr_vec4x4 rotation[4];
} rr_link_group;  // Shared with JS.

// A morph or a node, and the source's.
typedef struct {
  uint32_t index, source;
} rr_index_pair;  // Shared with JS.

// All of a bound clip's plan, and the fingers, face and morphs of a retargeted one's.
typedef struct {
  rr_plan_list groups, morphs, visibilities;
} rr_link_plan;  // Shared with JS.

typedef struct {
  rr_link_plan links;
  // A point of the source's world is at rotate(source_turn, point - source_origin) * source_scale.
  rr_f32x4 source_turn, source_origin;
  float source_scale;
  float height_scale;  // A further factor for the hips' height, since ankles are not equally high.
  float leg_length;
  uint32_t plants_feet;
  int32_t source_thighs[2];
  rr_plan_list readings, bones, twists, followers, placings, bulks;
  rr_plan_list legs, arms;  // Two of each, the left first.
} rr_retarget_plan;         // Shared with JS.

#endif
