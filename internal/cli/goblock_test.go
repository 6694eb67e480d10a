package cli_test

import (
	"strings"
	"testing"
)

// podSpec has namespaces, a time, and a failure whose schema has a fault that reading repairs.
const podSpec = `
openapi: 3.1.0
info: {title: Pods}
paths:
  /pod:
    get:
      operationId: getPod
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/io.x.apis.core.v1.Pod"}}}}
        404: {content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}}
components:
  schemas:
    Failure: {properties: {reason: {type: string}, code: {enum: [a, a]}}}
    io.x.apis.core.v1.Pod:
      properties:
        started: {type: string, format: date-time}
        spec: {$ref: "#/components/schemas/io.x.apis.core.v1.Spec"}
        meta: {$ref: "#/components/schemas/io.x.apis.meta.v1.Meta"}
        raw: {$ref: "#/components/schemas/io.x.runtime.Raw"}
    io.x.apis.core.v1.Spec: {type: object}
    io.x.apis.meta.v1.Meta: {type: object}
    io.x.runtime.Raw: {type: object}
`

func TestInitChoosesGoodTypes(t *testing.T) {
	w := newWorkspace(t, map[string]string{"pods.yaml": podSpec})
	w.exits(0, "init pods.yaml")
	if _, warnings := w.exits(0, "generate"); warnings != "" {
		t.Errorf("got the warnings %s", warnings)
	}
	types := w.read("generated/pods/types.gen.go")
	for _, want := range []string{"type CoreV1Pod struct", "*time.Time", "type MetaV1Meta ", "type RuntimeRaw "} {
		w.contains(types, want)
	}
	w.contains(w.read("generated/pods/getters.gen.go"), "GetStarted() (value time.Time)")
	w.exits(0, "check")
	w.exits(0, "diff generated/pods pods.yaml")
}

func TestARenameThatFitsNothingIsReportedAtItsPlace(t *testing.T) {
	const config = "version: 1\ncatalogs:\n- source: pods.yaml\n  out: api\n  go:\n    rename: {Failur: Problem}\n"
	w := newWorkspace(t, map[string]string{"pods.yaml": podSpec, "toolc.yaml": config})
	_, stderr := w.exits(1, "generate")
	w.contains(stderr, `toolc.yaml:6:14: these tools have no type called "Failur"`)
	w.contains(stderr, `did you mean "Failure"`)
}

func TestDiffSeesTheTypeOfAFailure(t *testing.T) {
	changed := strings.Replace(podSpec, "reason: {type: string}, ", "", 1)
	w := newWorkspace(t, map[string]string{"old.yaml": podSpec, "new.yaml": changed})
	w.exits(0, "generate old.yaml --out api")
	stdout, _ := w.exits(0, "diff api new.yaml")
	w.contains(stdout, "Failure.Reason")
}
