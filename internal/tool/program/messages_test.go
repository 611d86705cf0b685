package program

import (
	"strings"
	"testing"
)

func TestMessagesHideSecretsAcrossWrites(t *testing.T) {
	var out strings.Builder
	messages := newMessages(&out, "app", []string{"hunter", "hunter2\nsecond line", "1"})
	for _, piece := range []string{"1 is hun", "ter2\nand second ", "line"} {
		if _, err := messages.Write([]byte(piece)); err != nil {
			t.Fatal(err)
		}
	}
	if err := messages.flush(); err != nil || out.String() != "1 is [secret]\nand [secret]\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}
