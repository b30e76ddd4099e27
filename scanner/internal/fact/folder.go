package fact

// SkillFolder stands in a Value's Text for the folder that the skill is in.
const SkillFolder = "{baseDir}"
