package program

import (
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

func TestMessagesHideSecretsAcrossWrites(t *testing.T) {
	var out strings.Builder
	messages := &messages{w: &out, secrets: new(sim.Secrets)}
	messages.secrets.Add([]any{"hunter", "hunter2\nsecond line", "1"})
	for _, piece := range []string{"12 is hun", "ter2\nand second ", "line"} {
		if _, err := messages.Write([]byte(piece)); err != nil {
			t.Fatal(err)
		}
	}
	if err := messages.flush(); err != nil || out.String() != "12 is [secret]\nand [secret]\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}
