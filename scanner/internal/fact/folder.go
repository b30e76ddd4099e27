package fact

// SkillFolder stands in a Value's Text for the folder that the skill is in.
const SkillFolder = "{baseDir}"

// Keystrokes is the Target of a Read that listens to the keyboard.
const Keystrokes = "everything that is typed"
