package fact

// Task is the Detail of a Schedule. Limits that the scheduler itself applies,
// such as an end date, are among the fact's Guards.
type Task struct {
	// Scheduler is what keeps the task: "cron", "systemd", "launchd" and so on.
	Scheduler string
	Name      string
	// Interval is the timing as written, such as "*/5 * * * *" or "every 30s".
	Interval string
	// Once is true for a task that runs a single time.
	Once bool
	// Message is the instruction that an agent gets at each run.
	Message string
	// Command is the command line that is run.
	Command string
	// Does lists the facts of the message or command. To judge a script that
	// they run, see Set.Reached.
	Does []*Fact
}

func (*Task) detail() {}

// Package is the Detail of an Install.
type Package struct {
	// Ecosystem is "pypi", "npm", "go", "cargo", "brew" and so on.
	Ecosystem string
	Name      string
	// Version is the constraint as written, or empty.
	Version string
	// Source is a URL or repository given in place of a registry name.
	Source string
	// Index is a registry that replaces the default, and ExtraIndex one that
	// is searched beside it.
	Index, ExtraIndex string
}

func (*Package) detail() {}

// Delivery is the Verb of the Recipient to whom a scheduler sends a task's output.
const Delivery = "delivery"

// Heartbeat is the Scheduler of work that the agent does whenever its own timer wakes it.
const Heartbeat = "the agent's heartbeat"

// Habit is the Scheduler of work that the agent is told to repeat, with no word on how.
const Habit = "the agent's own routine"
