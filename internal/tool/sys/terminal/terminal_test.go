package terminal

import "testing"

func TestOnlyWhatIsHiddenIsEscaped(t *testing.T) {
	const text = "é\t\"a\"\x1b[2J\r\u202e\n"
	if got, want := Line(text)+Text(text), "é\t"+`"a"\x1b[2J\r\u202e\n`+"é\t"+`"a"\x1b[2J\r\u202e`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
