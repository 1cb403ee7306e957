const READING = `How to read:
  --span declared|keys  Whether a clip lasts as the file declares, or from its first key to its last (default: declared)
  --unit UNIT         The unit of a BVH file: m, cm, mm, in, ft or a number of metres (default: guessed)`;

const batch = (formats: string, noOut: string): string => `Where it goes:
  --format ${formats}  (default: the extension of --out, else ${formats.split("|")[0]})
  -o, --out PATH      A file for one input, or a folder that gets a file for each${noOut}
  --skip-existing     Leaves out the inputs whose output exists, to resume a run
  -j, --jobs N        Inputs worked on at once (default: the number of cores, at most 8)
  --shard K/N         Only part K of the inputs, from 1 to N`;

const STATUS = "The exit status is 0 on success, 1 if an input failed and 2 for a wrong command line.";

const INFO = `rigreel info FILE... [--json]

Prints the format, units, nodes, meshes, skins, clips and warnings of each file.

  --json              One JSON object a line, with every list in full

${READING}

Examples:
  rigreel info character.fbx
  rigreel info takes/ --json | jq -r '.clips[].name'
`;

const SAMPLE = `rigreel sample FILE|FOLDER... [flags]

Writes each node's transform at each frame. Folders are searched for scenes at every depth.

Which frames:
  --clip NAME         A clip's name or position from 0 (default: the first that moves something)
  --all-clips         Every clip
  --fps N             Frames a second (default: the file's frame rate, else 30)
  --from S, --to S    The first and last time in seconds (default: the whole clip)
  --uniform           Leaves out the last frame if its step is short
  --times A,B,...     These times, in place of --fps, --from and --to

Which nodes:
  --nodes GLOB        The nodes whose names or paths match; may be repeated (default: all)
  --joints            The skeleton alone
  --humanoid          The same 55 joints under the same names for every human rig
  --drawn             Leaves out the rows in which a node is not drawn
  --onto CHARACTER    Puts each input's motion on this character, and samples that

Which numbers:
  --local             Transforms relative to the parent (default: world)
  --in-place          Takes the root's travel out
  --velocities        Linear and angular velocity
  --vertices          Deformed mesh positions, in world space
  --rig               NPZ: local and world transforms, the rest pose, and with --vertices the faces and skin
  --space gltf|source Y up and metres, or the file's own axes and units (default: gltf)

${READING}

${batch("csv|jsonl|npz", " (default: standard output)")}

Examples:
  rigreel sample walk.fbx --fps 60 --nodes '*Hand' > hands.csv
  rigreel sample walk.fbx --clip Run --times=0,0.5,1 --local --format jsonl
  rigreel sample character.fbx --all-clips --rig --vertices --out character.npz
  rigreel sample takes/ --humanoid --fps 30 --uniform --format npz --out arrays/ --skip-existing

${STATUS}
`;

const EVENTS = `rigreel events FILE|FOLDER... [flags]

Lists every appearance, disappearance, hand-over, and change of mesh, layer or user data, at its exact time.

What to list:
  --clip NAME         A clip's name or position from 0 (default: the first that moves something)
  --all-clips         Every clip
  --from S, --to S    The first and last time in seconds (default: the whole clip)
  --nodes GLOB        The nodes whose names or paths match; may be repeated (default: all)
  --lifetimes         A row for each stay of each load: from, to and distance travelled
  --fps N             How often --lifetimes reads positions (default: the file's frame rate, else 30)
  --space gltf|source Y up and metres, or the file's own axes and units (default: gltf)

${READING}

${batch("csv|jsonl", " (default: standard output)")}

Examples:
  rigreel events line.raw3d --nodes 'Aisle2/Box*' > events.csv
  rigreel events line.raw3d --lifetimes --out stays.csv

${STATUS}
`;

const CONVERT = `rigreel convert FILE|FOLDER... --out PATH [flags]

Writes each scene as glTF or BVH. A glTF or VRM input that only gains clips keeps everything else.

Which motions:
  --add FILE...       Adds the motions of these files and folders, as clips named after them. They are bound when the
                      skeleton is the same, and retargeted otherwise.
  --onto CHARACTER    Writes this character with each input's motions
  --clip NAME         Keeps this clip, by name or position from 0; may be repeated (default: all, and one for BVH)
  --from S, --to S    Keeps this part of each clip, or of each added one
  --in-place          Takes the root's travel out of each clip, or of each added one

For glTF:
  --tolerance METRES  How far any point may stray (default: 1 mm, or 1/2000 of the scene's size if that is less)
  --compress          Meshopt compression
  --motion-only       Nodes and clips alone
  --no-extensions     Leaves out KHR_animation_pointer and KHR_node_visibility
  --no-cubic          Only linear and stepped keys, even where cubic ones are much smaller
  --images FOLDER     Also looks for images here; may be repeated (default: the input's folder)

For BVH:
  --fps N             Frames a second (default: the file's frame rate, else 30)

${READING}

${batch("glb|gltf|vrm|bvh", "")}

Examples:
  rigreel convert character.fbx -o character.glb --compress
  rigreel convert character.fbx --add walk.fbx run.fbx dance.bvh -o character.glb
  rigreel convert takes/ --format bvh -o bvh/ --skip-existing
  rigreel convert line.raw3d --from 60 --to 120 -o minute.glb

${STATUS}
`;

const VIEW = `rigreel view [FILE] [--port N]

Serves the viewer on 127.0.0.1, with FILE or a .demo3dx folder open, and prints its address.

  -p, --port N        The port; 0 takes any free one (default: 7334, or any free one if that is in use)

Examples:
  rigreel view
  rigreel view line.raw3d --port 8080
`;

const OVERVIEW = `rigreel reads FBX, glTF, VRM and BVH files, RAW3D recordings and Demo3D projects.

Usage:
  rigreel info FILE... [--json]           Say what a file holds
  rigreel convert FILE|FOLDER... -o OUT   Write glTF or BVH, with other files' motions if you like
  rigreel sample FILE|FOLDER... [flags]   Write transforms or vertices as CSV, JSON Lines or NPZ
  rigreel events FILE|FOLDER... [flags]   List what happened in a recording, and when
  rigreel view [FILE] [--port N]          Serve the viewer on this machine
  rigreel COMMAND --help
  rigreel --version

Examples:
  rigreel info character.fbx
  rigreel convert character.fbx --add walk.fbx run.fbx -o character.glb
  rigreel sample walk.fbx --fps 60 --nodes '*Hand' > hands.csv
  rigreel sample takes/ --format npz --out arrays/ --skip-existing
  rigreel events line.raw3d --lifetimes
  rigreel view line.raw3d
`;

const PAGES: Record<string, string> = { info: INFO, sample: SAMPLE, events: EVENTS, convert: CONVERT, view: VIEW };

export const help = (command: string | undefined): string => (command ? `Usage: ${PAGES[command]}` : OVERVIEW);
