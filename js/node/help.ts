const INFO = `rigreel info FILE... [--json]

Prints the format, units, nodes, meshes, skins, clips and warnings of each file.

  --json              One JSON object a line, with every list in full

Examples:
  rigreel info character.fbx
  rigreel info takes/ --json | jq -r '.clips[].name'
`;

const SAMPLE = `rigreel sample FILE|FOLDER... [flags]

Writes each node's transform at each frame. Folders are searched for .fbx, .raw3d and .demo3d files and .demo3dx
folders.

What to sample:
  --clip NAME         A clip's name or position from 0 (default: the first)
  --all-clips         Every clip
  --fps N             Frames a second (default: the file's frame rate, else 30)
  --from S, --to S    The first and last time in seconds (default: the whole clip)
  --times A,B,...     These times, in place of --fps, --from and --to
  --nodes GLOB        The nodes whose names match; may be repeated (default: all)
  --local             Transforms relative to the parent (default: world)
  --space gltf|source Y up and metres, or the file's own axes and units (default: gltf)
  --vertices          Deformed mesh positions, in world space

Where it goes:
  --format csv|jsonl|npz  (default: the extension of --out, else csv)
  -o, --out PATH      A file for one input, or a folder that gets a file for each (default: standard output)
  --skip-existing     Leaves out the inputs whose output exists, to resume a run
  -j, --jobs N        Inputs worked on at once (default: the number of cores, at most 8)
  --shard K/N         Only part K of the inputs, from 1 to N

Examples:
  rigreel sample walk.fbx --fps 60 --nodes '*Hand' > hands.csv
  rigreel sample walk.fbx --clip Run --times=0,0.5,1 --local --format jsonl
  rigreel sample character.fbx --all-clips --vertices --out character.npz
  rigreel sample takes/ --format npz --out arrays/ --skip-existing

The exit status is 0 on success, 1 if an input failed and 2 for a wrong command line.
`;

const VIEW = `rigreel view [FILE] [--port N]

Serves the viewer on 127.0.0.1, with FILE or a .demo3dx folder open, and prints its address.

  -p, --port N        The port; 0 takes any free one (default: 7334, or any free one if that is in use)

Examples:
  rigreel view
  rigreel view line.raw3d --port 8080
`;

const OVERVIEW = `rigreel reads FBX files, RAW3D recordings and Demo3D projects.

Usage:
  rigreel info FILE... [--json]           Say what a file holds
  rigreel sample FILE|FOLDER... [flags]   Write transforms or vertices as CSV, JSON Lines or NPZ
  rigreel view [FILE] [--port N]          Serve the viewer on this machine
  rigreel COMMAND --help
  rigreel --version

Examples:
  rigreel info character.fbx
  rigreel sample walk.fbx --fps 60 --nodes '*Hand' > hands.csv
  rigreel sample takes/ --format npz --out arrays/ --skip-existing
  rigreel view line.raw3d
`;

const PAGES: Record<string, string> = { info: INFO, sample: SAMPLE, view: VIEW };

export const help = (command: string | undefined): string => (command ? `Usage: ${PAGES[command]}` : OVERVIEW);
