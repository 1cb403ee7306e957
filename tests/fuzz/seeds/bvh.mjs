// Small BVH files that between them take every path of the reader.
const figure = `HIERARCHY
ROOT Hips
{
\tOFFSET 0 90 0
\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
\tJOINT Left Leg
\t{
\t\tOFFSET 10 -5 0
\t\tCHANNELS 3 Yrotation Xrotation Zrotation
\t\tEnd Site
\t\t{
\t\t\tOFFSET 0 -85 0
\t\t}
\t}
\tJOINT Spine
\t{
\t\tOFFSET 0 60 1.5e0
\t\tCHANNELS 1 Xrotation
\t}
}
MOTION
Frames: 3
Frame Time: .0333333
0 90 0 0 0 0 10 20 30 5
1 91 4 0 0 170 -10 90 30 5
2 90 8 0 0 -170 0 0 0 5
`;

const odd = `HIERARCHY\r
root H\xfcfte { CHANNELS 4 zrotation Xscale XROTATION Zrotation OFFSET 0 0 0\r
joint Arm { OFFSET 0.3 0 0 CHANNELS 2 Xposition Yposition } }\r
ROOT Prop { OFFSET 1 2 3 }\r
MOTION\r
Frames: 5\r
Frame Time: 0.5\r
10 1 20 30 0 0\r
\r
15 2 25 35 0.1 0.1`;

export const bvhSeeds = { figure, odd: Buffer.from(odd, "latin1") };
