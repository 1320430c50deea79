package a

type Job struct {
	*sync.Mutex
	Low, High int `json:"low"`
}

func TestJob(t *testing.T) {
	cases := []struct{ local int }{}
	t.Run("runs twice", func(t *testing.T) {
	})
}
