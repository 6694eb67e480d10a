package diff_test

import "testing"

func TestJobsAndFiles(t *testing.T) {
	const source = `catalog: 1
tools:
  - name: convert
    description: Converts files.
    execution: job
    job: {type: a.b, operation: c}
    files: {min: 1, max: 2, accept: [image/png], maxBytes: 100}
`
	const fewer = "breaking: it no longer takes all the files that it did"
	tests := []struct{ name, old, now, want string }{
		{"no job", "execution: job\n    job: {type: a.b, operation: c}", "", "breaking: it no longer runs as a job"},
		{"more files are needed", "min: 1", "min: 2", "breaking: it now needs 2 files"},
		{"fewer files are taken", "max: 2", "max: 1", fewer},
		{"smaller files", "maxBytes: 100", "maxBytes: 99", fewer},
		{"another type", "image/png", "image/gif", fewer},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checkChanges(t, compare(t, source, edited(t, source, test.old, test.now)), test.want)
		})
	}
	t.Run("a wider range of types breaks nothing", func(t *testing.T) {
		if report := compare(t, source, edited(t, source, "image/png", `"image/*"`)); report.Breaks {
			t.Error(report.Changes)
		}
	})
}
