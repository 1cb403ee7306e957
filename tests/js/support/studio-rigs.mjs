// Skeletons laid out as the common tools lay theirs out: their names, hierarchies, helper joints, poses and axes. The
// measures are approximate, and none of it shares anything with human.mjs.
//
// A row is a joint's name, its parent, its place in centimetres (Y up, facing +Z), and the part that it plays. A `*`
// stands for each side, and the place is the left one's. `@a:b:0.5` is half way from a to b, and numbers after it are
// added to that. A `!` marks a joint that moves no skin.
import { Matrix4, Quaternion, Vector3 } from "three";

const FINGERS = ["Thumb", "Index", "Middle", "Ring", "Little"];

/** Rows for five fingers on a hand that points along `ahead`, with its palm towards `palm`. */
function fingers(hand, nameOf, { ahead = [1, 0, 0], palm = [0, -1, 0], metacarpal, tips, curl = 0 } = {}) {
  const [along, down] = [ahead, palm].map((axis) => new Vector3(...axis).normalize());
  const front = along.clone().cross(down).negate().normalize();
  down.crossVectors(along, front);
  const at = (a, d, f) =>
    `@${hand} ${along.clone().multiplyScalar(a).addScaledVector(down, d).addScaledVector(front, f).toArray().join(" ")}`;
  return FINGERS.flatMap((finger, i) => {
    const parts = i ? ["Proximal", "Intermediate", "Distal"] : ["Metacarpal", "Proximal", "Distal"];
    const side = 5 - 2.2 * i;
    const rows = i && metacarpal ? [`${metacarpal(i)} ${hand} ${at(3.4, 0, side * 0.7)}`] : [];
    let parent = i && metacarpal ? metacarpal(i) : hand;
    for (let k = 0; k < (tips ? 4 : 3); k++) {
      const place = i ? at([9.4, 13.4, 16, 18][k], curl * k * k, side) : at(2.5 + 2.6 * k, 1.4 + 1.3 * k, 2.6 + 2 * k);
      rows.push(`${k < 3 ? "" : "!"}${nameOf(i, k + 1)} ${parent} ${place} ${k < 3 ? finger + parts[k] : ""}`);
      parent = nameOf(i, k + 1);
    }
    return rows;
  }).join("\n");
}

const wordFor = (words) => (i) => words.split(" ")[i];
const lower = wordFor("thumb index middle ring pinky");
const capital = wordFor("Thumb Index Middle Ring Pinky");

const UNREAL_IK = `
  !ik_foot_root root 0 0 0
  !ik_foot_* ik_foot_root @foot_*
  !ik_hand_root root 0 0 0
  !ik_hand_gun ik_hand_root @hand_r
  !ik_hand_* ik_hand_gun @hand_*`;

const unreal4 = `
  !root - 0 0 0
  pelvis root 0 96.8 -1.1 hips
  spine_01 pelvis 0 107.6 -0.2 spine
  spine_02 spine_01 0 126.8 -1.5 chest
  spine_03 spine_02 0 140 -3.5 upperChest
  clavicle_* spine_03 3.8 152.2 -2.8 Shoulder
  upperarm_* clavicle_* 17.7 149.5 -9.7 UpperArm
  lowerarm_* upperarm_* 37.3 126.4 -12 LowerArm
  hand_* lowerarm_* 56.6 111.7 -0.3 Hand
  ${fingers("hand_*", (i, k) => `${lower(i)}_0${k}_*`, { ahead: [6, -8, 5], palm: [-8, -6, 0], curl: 0.9 })}
  lowerarm_twist_01_* lowerarm_* @lowerarm_*:hand_*:0.52
  upperarm_twist_01_* upperarm_* @upperarm_*:lowerarm_*:0.016
  neck_01 spine_03 0 156.4 -5.9 neck
  head neck_01 0 165.5 -4 head
  thigh_* pelvis 9 95.3 -0.5 UpperLeg
  calf_* thigh_* 14.2 53.1 -1.8 LowerLeg
  calf_twist_01_* calf_* @calf_*:foot_*:0.51
  foot_* calf_* 17.1 13.5 -8.1 Foot
  ball_* foot_* 17.9 2.8 8.4 Toes
  thigh_twist_01_* thigh_* @thigh_*:calf_*:0.52
  ${UNREAL_IK}`;

const correctives = (joint, names) =>
  [`${joint}_correctiveRoot_* ${joint}_* @${joint}_*`]
    .concat(
      names.map(
        (name, i) =>
          `${joint}_${name}_* ${joint}_correctiveRoot_* @${joint}_* ${i % 2 ? 4 : -4} ${-i} ${i < 2 ? 4 : -4}`,
      ),
    )
    .join("\n");
const twists = (joint, end, shares) =>
  shares
    .map(
      (share, i) => `${joint}_twist_0${i + 1}_* ${joint}_* @${joint}_*:${end}_*:${share}
    ${joint}_twistCor_0${i + 1}_* ${joint}_twist_0${i + 1}_* @${joint}_twist_0${i + 1}_*`,
    )
    .join("\n");

const unreal5 = `
  !root - 0 0 0
  pelvis root 0 95.9 2.3 hips
  spine_01 pelvis 0 99.6 2.5 spine
  spine_02 spine_01 0 106.2 3.8
  spine_03 spine_02 0 113.4 4.2 chest
  spine_04 spine_03 0 121.9 3.5
  spine_05 spine_04 0 141.1 0.5 upperChest
  neck_01 spine_05 0 152.8 -1.6 neck
  neck_02 neck_01 0 157.7 -0.4
  head neck_02 0 162.6 0.6 head
  clavicle_* spine_05 1.4 146.3 -1.7 Shoulder
  upperarm_* clavicle_* 19 143.6 -2.6 UpperArm
  lowerarm_* upperarm_* 35 120.9 -1.8 LowerArm
  hand_* lowerarm_* 47.8 104.5 15.7 Hand
  ${twists("lowerarm", "hand", [0.67, 0.33])}
  ${correctives("lowerarm", ["in", "out", "fwd", "bck"])}
  wrist_inner_* hand_* @hand_* -1.5 -1 0
  wrist_outer_* hand_* @hand_* 1.5 1 0
  !weapon_* hand_* @hand_* 0 -7 5
  ${fingers("hand_*", (i, k) => `${lower(i)}_0${k}_*`, { ahead: [3, -7, 6], palm: [-9, -4, 0], curl: 0.6, metacarpal: (i) => `${lower(i)}_metacarpal_*` })}
  ${twists("upperarm", "lowerarm", [0.33, 0.67])}
  upperarm_tricep_* upperarm_twist_02_* @upperarm_twist_02_* 0 0 -5
  upperarm_bicep_* upperarm_twist_02_* @upperarm_twist_02_* 0 0 3.5
  ${correctives("upperarm", ["bck", "fwd", "in", "out"])}
  clavicle_out_* clavicle_* 12 151 -2
  clavicle_scap_* clavicle_* 10 143 -9
  clavicle_pec_* spine_05 10 135 11
  spine_04_latissimus_* spine_05 13 132 -3
  thigh_* pelvis 10 93.5 2.3 UpperLeg
  calf_* thigh_* 12.3 50.2 1.7 LowerLeg
  foot_* calf_* 14.1 8.2 -1 Foot
  ankle_bck_* foot_* @foot_* 0 0 -4
  ankle_fwd_* foot_* @foot_* 0 1.5 4.6
  ball_* foot_* 15.7 0.8 13.9 Toes
  ${twists("calf", "foot", [0.67, 0.33])}
  ${correctives("calf", ["knee", "kneeBack"])}
  ${twists("thigh", "calf", [0.33, 0.67])}
  ${correctives("thigh", ["fwd", "bck", "out", "in", "bck_lwr", "fwd_lwr"])}
  ${UNREAL_IK}
  !interaction root 0 0 0
  !center_of_mass root 0 0 0`;

/** Each joint of a finger has helpers of its own, and each toe has joints. */
const metaHuman = `${unreal5}
  ${[0, 1, 2, 3, 4]
    .flatMap((i) =>
      [1, 2, 3].map((k) => {
        const joint = `${lower(i)}_0${k}`;
        return `${joint}_half_* ${joint}_* @${joint}_*
      ${joint}_bulge_* ${joint}_half_* @${joint}_* 0.8 0.5 0
      ${joint}_${["mcp", "pip", "dip"][k - 1]}_* ${joint}_half_* @${joint}_* 1 0.4 0.3
      ${joint}_side_inn_* ${joint}_* @${joint}_* 0 0 0.9
      ${joint}_${k > 1 ? "in" : "palm"}_* ${joint}_half_* @${joint}_* -1 -0.5 0`;
      }),
    )
    .join("\n")}
  ${[1, 2, 3, 4].map((i) => `${lower(i)}_metacarpal_slide_* ${lower(i)}_metacarpal_* @${lower(i)}_metacarpal_*:${lower(i)}_01_*:0.7`).join("\n")}
  ${["big", "index", "middle", "ring", "little"]
    .map(
      (toe, i) => `${toe}toe_01_* ball_* @ball_* ${2 * i - 4} 1 1.5
    ${toe}toe_02_* ${toe}toe_01_* @ball_* ${2 * i - 4} 0.5 4`,
    )
    .join("\n")}
  FACIAL_C_FacialRoot head 0 166 2
  FACIAL_C_Jaw FACIAL_C_FacialRoot 0 164 4 jaw
  FACIAL_L_Eye FACIAL_C_FacialRoot 3 169 9 leftEye
  FACIAL_R_Eye FACIAL_C_FacialRoot -3 169 9 rightEye`;

const mixamo = `
  Hips - 0 99.8 0 hips
  Spine Hips 0 109.7 -1.2 spine
  Spine1 Spine 0 121.4 -2.6 chest
  Spine2 Spine1 0 134.7 -4.3 upperChest
  Neck Spine2 0 149.8 -3.5 neck
  Head Neck 0 160.1 -0.3 head
  !HeadTop_End Head 0 178.6 6.3
  *Shoulder Spine2 6.1 143.8 -3.6 Shoulder
  *Arm *Shoulder 18.8 143.6 -6.2 UpperArm
  *ForeArm *Arm 46.2 143.6 -6.2 LowerArm
  *Hand *ForeArm 73.8 143.6 -6.2 Hand
  ${fingers("*Hand", (i, k) => `*Hand${capital(i)}${k}`, { tips: true })}
  *UpLeg Hips 9.1 93.1 0 UpperLeg
  *Leg *UpLeg 9.4 52.5 -0.6 LowerLeg
  *Foot *Leg 9.1 10.5 -2.6 Foot
  *ToeBase *Foot 9.5 0 10 Toes
  !*Toe_End *ToeBase 9.5 0 20`;

const unity = `
  !Reference - 0 0 0
  Hips Reference 0 96.3 0 hips
  *UpLeg Hips 7.5 91.7 0 UpperLeg
  *Leg *UpLeg 9.6 50.8 0.7 LowerLeg
  *Foot *Leg 10.1 8.5 -2 Foot
  *Toes *Foot 10.9 1.2 12.5 Toes
  Spine Hips 0 105.5 1.6 spine
  Chest Spine 0 121.8 -0.1 chest
  *Shoulder Chest 3.8 141 -1.8 Shoulder
  *Arm *Shoulder 12.2 144.6 -1.8 UpperArm
  *ForeArm *Arm 37.6 144.6 -1.8 LowerArm
  *Hand *ForeArm 62.2 144.6 -1.8 Hand
  ${fingers("*Hand", (i, k) => `*Hand${capital(i)}${k}`)}
  Neck Chest 0 145.4 -3.3 neck
  Head Neck 0 156 -2.2 head
  Jaw Head 0 157.1 -1.2 jaw
  !JawEND Jaw 0 152.3 6
  *LipCorner Jaw 3.3 155.4 5.4
  *LipLower Jaw 1.4 154.9 7
  TongueBack Jaw 0 154.8 -0.2
  *Cheek Head 5.4 159.4 3.7
  *EyelidUpper Head 3.4 166.1 5.8
  *Eye Head 2.1 164.3 3.3 Eye
  *InnerBrow Head 1.2 167.9 7.1`;

const ROKOKO_JOINTS = ["Metacarpal", "Proximal", "Medial", "Distal", "Tip"];
const rokoko = `
  !Root - 0 0 0
  Hips Root 0 99 0 hips
  *Thigh Hips 9 98 0 UpperLeg
  *Shin *Thigh 9 54 0 LowerLeg
  *Foot *Shin 9 10 0 Foot
  *Toe *Foot 9 3 14 Toes
  !*ToeTip *Toe 9 3 21
  Spine1 Hips 0 107 -1 spine
  Spine2 Spine1 0 115 -1
  Spine3 Spine2 0 124 -1.5 chest
  Spine4 Spine3 0 136 -2 upperChest
  *Shoulder Spine4 5 148 -1 Shoulder
  *Arm *Shoulder 19 148 -2 UpperArm
  *ForeArm *Arm 47 148 -2 LowerArm
  *Hand *ForeArm 74 148 -2 Hand
  ${fingers("*Hand", (i, k) => `*Finger${i + 1}${i ? ROKOKO_JOINTS[k] : ["Metacarpal", "Proximal", "Distal", "Tip"][k - 1]}`, { tips: true, metacarpal: (i) => `*Finger${i + 1}Metacarpal` })}
  Neck Spine4 0 155 -2 neck
  Head Neck 0 165 0 head
  !HeadTip Head 0 183 0`;

const biped = `
  !Bip01 - 0 92 0
  !Bip01_Footsteps Bip01 0 0 0
  Bip01_Pelvis Bip01 0 92 0 hips
  Bip01_Spine Bip01_Pelvis 0 103 0 spine
  Bip01_*_Thigh Bip01_Spine 9.5 92 0 UpperLeg
  Bip01_*_Calf Bip01_*_Thigh 12 51 1.5 LowerLeg
  Bip01_*_Foot Bip01_*_Calf 14 10 -2 Foot
  Bip01_*_Toe0 Bip01_*_Foot 16 0 11 Toes
  !Bip01_*_Toe0Nub Bip01_*_Toe0 17 0 18
  Bip01_*ThighTwist Bip01_Spine @Bip01_*_Thigh
  Bip01_*ThighTwist1 Bip01_*ThighTwist @Bip01_*_Thigh:Bip01_*_Calf:0.5
  Bip01_Spine1 Bip01_Spine 0 117 0 chest
  Bip01_Spine2 Bip01_Spine1 0 131 -1 upperChest
  Bip01_Neck Bip01_Spine2 0 151 -3 neck
  Bip01_*_Clavicle Bip01_Neck 4 146 -2 Shoulder
  Bip01_*_UpperArm Bip01_*_Clavicle 19 144 -3 UpperArm
  Bip01_*_Forearm Bip01_*_UpperArm 39 123 -4 LowerArm
  Bip01_*_Hand Bip01_*_Forearm 57 105 4 Hand
  ${fingers("Bip01_*_Hand", (i, k) => `Bip01_*_Finger${i}${["", "1", "2", "Nub"][k - 1]}`, { tips: true, ahead: [7, -7, 3], palm: [-7, -7, 0] })}
  Bip01_*_ForeTwist Bip01_*_UpperArm @Bip01_*_Forearm
  Bip01_*_ForeTwist1 Bip01_*_ForeTwist @Bip01_*_Forearm:Bip01_*_Hand:0.5
  Bip01_*UpArmTwist Bip01_*_Clavicle @Bip01_*_UpperArm
  Bip01_Head Bip01_Neck 0 160 -1 head
  !Bip01_HeadNub Bip01_Head 0 180 -1`;

const dazFinger = wordFor("Thumb Index Mid Ring Pinky");
const daz = `
  !hip - 0 105 1 hips
  pelvis hip 0 107 0.5
  *ThighBend pelvis 7.9 96 0 UpperLeg
  *ThighTwist *ThighBend @*ThighBend:*Shin:0.45
  *Shin *ThighTwist 13 51 -0.5 LowerLeg
  *Foot *Shin 17.5 6.5 -3.5 Foot
  *Metatarsals *Foot 17.7 6 -2
  *Toe *Foot 21 1.6 9 Toes
  *BigToe *Toe 18.5 1.6 11.5
  *SmallToe1 *Toe 21 1.6 11.5
  abdomenLower hip 0 107 -0.5 spine
  abdomenUpper abdomenLower 0 115 1
  chestLower abdomenUpper 0 123 0.5 chest
  chestUpper chestLower 0 136 -3.5 upperChest
  *Pectoral chestLower 3 135 1
  *Collar chestUpper 3.5 147 -4 Shoulder
  *ShldrBend *Collar 15.5 145 -5 UpperArm
  *ShldrTwist *ShldrBend @*ShldrBend:*ForearmBend:0.48
  *ForearmBend *ShldrTwist 35 125 -5.5 LowerArm
  *ForearmTwist *ForearmBend @*ForearmBend:*Hand:0.47
  *Hand *ForearmTwist 53 108 3 Hand
  ${fingers("*Hand", (i, k) => `*${dazFinger(i)}${k}`, { ahead: [7, -7, 3], palm: [-7, -7, 0], metacarpal: (i) => `*Carpal${i}` })}
  neckLower chestUpper 0 154 -4.5 neck
  neckUpper neckLower 0 157 -3
  head neckUpper 0 162 -3 head
  lowerJaw head 0 163 0 jaw
  *Eye head 3 168 6 Eye`;

const characterCreator = `
  !BoneRoot - 0 0 0
  !Hip BoneRoot 0 101 0 hips
  Pelvis Hip 0 101 0
  !*_Thigh Pelvis 9.5 97 -0.5 UpperLeg
  !*_Calf *_Thigh 9.7 51 -1 LowerLeg
  *_Foot *_Calf 9.9 6 -3.5 Foot
  *_ToeBaseShareBone *_Foot 10.5 1 10
  *_ToeBase *_Foot 10.5 1 10 Toes
  *_BigToe1 *_ToeBase 8 1 13
  *_MidToe1 *_ToeBase 11.5 1 13
  *_CalfTwist01 *_Calf @*_Calf
  *_CalfTwist02 *_CalfTwist01 @*_Calf:*_Foot:0.5
  *_KneeShareBone *_Calf @*_Calf
  *_ThighTwist01 *_Thigh @*_Thigh
  *_ThighTwist02 *_ThighTwist01 @*_Thigh:*_Calf:0.5
  Waist Hip 0 108.5 1 spine
  Spine01 Waist 0 112.5 1.5 chest
  Spine02 Spine01 0 126 0.5 upperChest
  NeckTwist01 Spine02 0 153 -4 neck
  NeckTwist02 NeckTwist01 0 156.5 -3
  Head NeckTwist02 0 160.5 -2 head
  !FacialBone Head 0 160.5 -2
  JawRoot FacialBone 0 162 0.5 jaw
  *_Eye FacialBone 3.2 168 6 Eye
  UpperJaw FacialBone 0 163 4
  *_Clavicle Spine02 5 147 -3 Shoulder
  !*_Upperarm *_Clavicle 17 146 -6 UpperArm
  !*_Forearm *_Upperarm 45 146 -6.5 LowerArm
  *_ForearmTwist01 *_Forearm @*_Forearm
  *_ForearmTwist02 *_ForearmTwist01 @*_Forearm:*_Hand:0.5
  *_ElbowShareBone *_Forearm @*_Forearm
  *_Hand *_Forearm 69 146 -6 Hand
  ${fingers("*_Hand", (i, k) => `*_${dazFinger(i)}${k}`)}
  *_UpperarmTwist01 *_Upperarm @*_Upperarm
  *_UpperarmTwist02 *_UpperarmTwist01 @*_Upperarm:*_Forearm:0.5
  !*_RibsTwist Spine02 10 133 9
  *_Breast *_RibsTwist 10 133 12`;

const vroid = `
  !Root - 0 0 0
  J_Bip_C_Hips Root 0 93 0.4 hips
  J_Bip_C_Spine J_Bip_C_Hips 0 98 1.6 spine
  J_Bip_C_Chest J_Bip_C_Spine 0 109 1.9 chest
  J_Bip_C_UpperChest J_Bip_C_Chest 0 120 0.5 upperChest
  J_Sec_*_Bust1 J_Bip_C_UpperChest 5 119 6
  J_Sec_*_Bust2 J_Sec_*_Bust1 6.5 119 10
  J_Bip_C_Neck J_Bip_C_UpperChest 0 133 -3 neck
  J_Bip_C_Head J_Bip_C_Neck 0 140 -2 head
  J_Adj_*_FaceEye J_Bip_C_Head 1.6 146 0 Eye
  J_Sec_*_Hair1 J_Bip_C_Head 8 150 -7
  J_Sec_*_Hair2 J_Sec_*_Hair1 12 125 -12
  J_Sec_*_Hair3 J_Sec_*_Hair2 14 101 -14
  J_Bip_*_Shoulder J_Bip_C_UpperChest 2 130 -2.5 Shoulder
  J_Bip_*_UpperArm J_Bip_*_Shoulder 10.5 129 -2.5 UpperArm
  J_Bip_*_LowerArm J_Bip_*_UpperArm 32.5 129 -2.5 LowerArm
  J_Bip_*_Hand J_Bip_*_LowerArm 54 129 -2.5 Hand
  ${fingers("J_Bip_*_Hand", (i, k) => `J_Bip_*_${FINGERS[i]}${k}`)}
  J_Bip_*_UpperLeg J_Bip_C_Hips 7.7 89 0 UpperLeg
  J_Sec_*_SkirtFront J_Bip_*_UpperLeg 8 86 10
  J_Sec_*_SkirtFront_end J_Sec_*_SkirtFront 10 66 15
  J_Bip_*_LowerLeg J_Bip_*_UpperLeg 7.7 52.5 -0.7 LowerLeg
  J_Bip_*_Foot J_Bip_*_LowerLeg 7.7 10.5 -3.2 Foot
  J_Bip_*_ToeBase J_Bip_*_Foot 7.7 4 8 Toes`;

const smpl = `
  !root - 0 0 0
  Pelvis root 0 94 2.8 hips
  *_Hip Pelvis 5.9 85.8 1 UpperLeg
  *_Knee *_Hip 10.2 47.1 1.8 LowerLeg
  *_Ankle *_Knee 8.7 4.5 -1.9 Foot
  *_Foot *_Ankle 12.8 0.5 10.3 Toes
  Spine1 Pelvis 0 106.4 -1 spine
  Spine2 Spine1 0 120.2 1.7 chest
  Spine3 Spine2 0 125.8 2 upperChest
  Neck Spine3 0 147 -1.4 neck
  Head Neck 0 155.9 3.7 head
  *_Collar Spine3 7.5 137.2 0.1 Shoulder
  *_Shoulder *_Collar 19.8 141.7 -1.8 UpperArm
  *_Elbow *_Shoulder 45.3 140.2 -4.1 LowerArm
  *_Wrist *_Elbow 71.9 141.4 -4.8 Hand
  *_Hand *_Wrist 80.5 140.3 -6.4`;

/** The CMU library as BVH: its legs are spread at rest, and several joints lie on their parents. */
const cmu = `
  Hips - 0 96 0 hips
  LHipJoint Hips 0 96 0
  RHipJoint Hips 0 96 0
  LeftUpLeg LHipJoint 9.3 85.8 3.5 leftUpperLeg
  RightUpLeg RHipJoint -9.3 85.8 3.5 rightUpperLeg
  *Leg *UpLeg 24 45.5 3.5 LowerLeg
  *Foot *Leg 38 6.7 3.5 Foot
  *ToeBase *Foot 39.1 3.7 16.6 Toes
  LowerBack Hips 0 96 0 spine
  Spine LowerBack 0 107.6 -0.8 chest
  Spine1 Spine 0 119.2 -1.1 upperChest
  Neck Spine1 0 119.2 -1.1 neck
  Neck1 Neck 0 128.1 -0.1
  Head Neck1 0 136.9 -0.7 head
  *Shoulder Spine1 0 119.2 -1.1 Shoulder
  *Arm *Shoulder 20 124.3 -2.1 UpperArm
  *ForeArm *Arm 47.4 124.3 -2.1 LowerArm
  *Hand *ForeArm 66.3 124.3 -2.1 Hand
  *FingerBase *Hand 66.3 124.3 -2.1
  *HandIndex1 *FingerBase 70 124.3 -2.1 IndexProximal`;

const WORDS = ["Left", "Right"];
const UNREAL = { sides: ["l", "r"], along: "x", mirrors: true, isZUp: true };

/** `along` is the axis that runs along each bone, or none where joints have the world's. `mirrors` reverses the right side's, and `roll(name)` gives degrees about it. */
export const STUDIO_RIGS = {
  unreal4: { rows: unreal4, ...UNREAL },
  unreal5: { rows: unreal5, ...UNREAL },
  metaHuman: { rows: metaHuman, ...UNREAL },
  mixamo: { rows: mixamo, sides: WORDS, prefix: "mixamorig:", along: "y" },
  mixamoWorld: { rows: mixamo, sides: WORDS, prefix: "mixamorig:" },
  unity: { rows: unity, sides: WORDS, prefix: "Take01:" },
  rokoko: { rows: rokoko, sides: WORDS, along: "y" },
  biped: { rows: biped, sides: ["L", "R"], along: "x", isZUp: true },
  daz: { rows: daz, sides: ["l", "r"] },
  characterCreator: { rows: characterCreator, sides: ["L", "R"], prefix: "CC_Base_", along: "y", isZUp: true },
  vroid: { rows: vroid, sides: ["L", "R"] },
  smpl: { rows: smpl, sides: ["L", "R"], prefix: "m_avg_" },
  cmu: { rows: cmu, sides: WORDS },
};

function readJoints({ rows, sides }) {
  const joints = rows
    .trim()
    .split("\n")
    .filter((row) => row.trim())
    .flatMap((row) =>
      (row.trim().split(" ")[0].includes("*") ? [0, 1] : [undefined]).map((side) => {
        const [name, parent, ...rest] = row.replaceAll("*", sides[side]).trim().split(/\s+/);
        const between = rest[0].startsWith("@") ? rest.shift().slice(1).split(":") : [];
        const part = /^[a-z]/i.test(rest.at(-1) ?? "") ? rest.pop() : undefined;
        const offset = new Vector3(...rest.map(Number)).multiply(new Vector3(side === 1 ? -1 : 1, 1, 1));
        const bone = part && (side === undefined ? part : WORDS[side].toLowerCase() + part);
        return { name: name.replace("!", ""), isBare: name.startsWith("!"), parent, between, offset, side, bone };
      }),
    );
  const named = (name) => joints.find((joint) => joint.name === name);
  const placeOf = ({ between: [from, to = from, share = 0], offset }) =>
    from
      ? placeOf(named(from))
          .lerp(placeOf(named(to)), share)
          .add(offset)
      : offset.clone();
  return joints.map((joint) => ({ ...joint, at: placeOf(joint), parent: joints.indexOf(named(joint.parent)) }));
}

/** From a joint to the next one of its chain; a joint with none goes on as its parent does. */
function boneOf(joints, index) {
  const { at, parent, bone } = joints[index];
  const below = joints.filter((joint) => joint.parent === index && joint.at.distanceTo(at) > 0.1);
  const next =
    below.find((joint) => joint.side === undefined) ??
    below.find((joint) => /middle|mid1|3|2$/i.test(joint.name) && /Hand$/.test(bone));
  const end = next ?? below.find((joint) => joint.bone) ?? below[0];
  if (bone === "hips" || bone === "head" || parent < 0) return new Vector3(0, 10, 0);
  return end ? end.at.clone().sub(at) : boneOf(joints, parent).setLength(3);
}

function axesOf({ along, mirrors, roll = () => 0 }, { side, name }, bone) {
  if (!along) return new Quaternion();
  const first = bone.clone().setLength(mirrors && side === 1 ? -1 : 1);
  const second = (Math.abs(first.z) > 0.8 ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1))
    .projectOnPlane(first)
    .normalize();
  second.applyAxisAngle(first, (roll(name) * Math.PI) / 180);
  const axes =
    along === "x" ? [first, second, first.clone().cross(second)] : [first.clone().cross(second), first, second];
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(...axes));
}

const BOX_TRIANGLES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];

/** The corners of a box around a bone, in centimetres. A foot's stands on the floor. */
function boxOf({ at, bone: part = "" }, bone) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => new Vector3(i & 1 ? 1 : -1, i & 2 ? 1 : 0, i & 4 ? 1 : -1));
  if (/Foot|Toes/.test(part)) {
    const [back, front] = /Foot/.test(part) ? [-6, bone.z] : [0, 6];
    return corners.map(
      ({ x, y, z }) => new Vector3(at.x + 4 * x, y * Math.max(at.y, 3), at.z + (z > 0 ? front : back)),
    );
  }
  const size = part === "head" ? bone.clone().setLength(19) : bone;
  const radius = /hips|spine|hest|head/.test(part) ? 9 : Math.min(size.length() / 4, 4.5);
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), size.clone().normalize());
  return corners.map((corner) =>
    corner
      .multiply(new Vector3(radius, size.length(), radius))
      .applyQuaternion(turn)
      .add(at),
  );
}

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
const about = (axis, degrees) => new Quaternion().setFromAxisAngle(axis, (degrees * Math.PI) / 180);
/** Degrees by which the back stoops, and the head looks aside, throughout the motion. */
const [STOOP, GLANCE] = [35, 40];

/** A part's turn from the bind pose, on top of its parent's: a stooping march on the spot, with a look to the left. */
function turnOf(part = "", bone, seconds) {
  const swing = Math.sin(2 * Math.PI * (seconds + 0.2)) * (part.startsWith("left") ? 1 : -1);
  const forwards = bone
    .clone()
    .cross(new Vector3(0, 0, 1))
    .normalize();
  if (part === "chest") return about(X, STOOP);
  if (part === "head") return about(X, -STOOP).multiply(about(Y, GLANCE));
  if (part.endsWith("UpperLeg")) return about(X, -50 * Math.max(0, swing));
  if (part.endsWith("LowerLeg")) return about(X, 70 * Math.max(0, swing));
  if (part.endsWith("UpperArm")) return about(X, 25 * swing);
  if (part.endsWith("LowerArm")) return about(forwards, 45 - 15 * swing);
  return new Quaternion();
}

function transformOf(matrix) {
  const parts = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(...parts);
  return { translation: parts[0].toArray(), rotation: parts[1].toArray(), scale: parts[2].toArray() };
}

function meshOf(joints, bones, worlds) {
  const fleshy = [...joints.keys()].filter((i) => !joints[i].isBare);
  const owners = fleshy.flatMap((i) => Array(8).fill(i));
  return {
    positions: fleshy.flatMap((i) =>
      boxOf(joints[i], bones[i]).flatMap((corner) => corner.divideScalar(100).toArray()),
    ),
    indices: fleshy.flatMap((_, box) => BOX_TRIANGLES.map((corner) => box * 8 + corner)),
    skin: {
      joints: joints.map((_, i) => i + 1),
      inverseBindMatrices: worlds.flatMap((world) => world.clone().invert().elements),
      influences: { joints: owners, weights: owners.map(() => 1) },
    },
  };
}

/**
 * Describes one of STUDIO_RIGS for createScene(), with the march as its clip. It rests in its bind pose, or on the
 * march's frame at `restAt`.
 */
export function describeStudioRig(rig, { skin = true, restAt } = {}) {
  const joints = readJoints(rig);
  const bones = joints.map((_, i) => boneOf(joints, i));
  const unit = new Vector3(0.01, 0.01, 0.01);
  const upright = about(X, rig.isZUp ? -90 : 0);
  const container = new Matrix4().compose(new Vector3(), upright, unit);
  const axes = joints.map((joint, i) => (joint.at.length() === 0 ? upright : axesOf(rig, joint, bones[i])));
  /** Each joint's place in centimetres and its turn, at a time or else in the bind pose. */
  const solve = (seconds) =>
    joints.reduce((solved, { at, parent, bone }, i) => {
      const above = solved[parent] ?? { at, place: at, turn: new Quaternion() };
      const own = seconds === undefined ? new Quaternion() : turnOf(bone, bones[i], seconds);
      const place = at.clone().sub(above.at).applyQuaternion(above.turn).add(above.place);
      solved.push({ at, place, turn: own.premultiply(above.turn) });
      return solved;
    }, []);
  const worldsAt = (seconds) =>
    solve(seconds).map(({ place, turn }, i) =>
      new Matrix4().compose(place.clone().multiply(unit), turn.clone().multiply(axes[i]), unit),
    );
  const localsAt = (seconds) =>
    worldsAt(seconds).map((world, i, worlds) =>
      transformOf((worlds[joints[i].parent] ?? container).clone().invert().multiply(world)),
    );

  const nameOf = ({ name }) => (rig.prefix ?? "") + name;
  const nodes = localsAt(restAt).map((local, i) => ({
    ...local,
    name: nameOf(joints[i]),
    kind: "joint",
    parent: joints[i].parent + 1,
  }));
  const times = Array.from({ length: 21 }, (_, frame) => frame / 20);
  const frames = times.map(localsAt);
  const tracks = joints.map((_, i) => ({
    node: i + 1,
    property: "rotation",
    times,
    values: frames.flatMap((locals) => locals[i].rotation),
  }));
  return {
    description: {
      nodes: [{ name: "Scene", ...transformOf(container) }, ...nodes, ...(skin ? [{ name: "Body", mesh: 0 }] : [])],
      meshes: skin ? [meshOf(joints, bones, worldsAt())] : [],
      clips: [{ name: "March", tracks }],
    },
    /** Of the joint that plays each part. */
    names: Object.fromEntries(joints.filter(({ bone }) => bone).map((joint) => [joint.bone, nameOf(joint)])),
    /** A part's place in centimetres and its turn from the bind pose, by arithmetic alone. */
    partAt: (part, seconds) => solve(seconds)[joints.findIndex(({ bone }) => bone === part)],
  };
}
