package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/argmine/argmine/internal/nn"
)

// The reference is Algorithm 2 of Loshchilov and Hutter, in float64.
func TestAdamWFollowsTheAlgorithm(t *testing.T) {
	const rate, decay, clip = 0.1, 0.05, 2.0
	p := &nn.Param{Tensor: nn.Tensor{Rows: 2, Cols: 1, Data: []float32{3, -4}}}
	optimiser := nn.Optimiser{Decay: decay, Clip: clip}
	optimiser.Add(p, rate)
	w, mean, square := [2]float64{3, -4}, [2]float64{}, [2]float64{}
	for step := 1.0; step <= 40; step++ {
		copy(p.Grad, p.Data) // the gradient of |w|²/2
		norm := math.Hypot(w[0], w[1])
		optimiser.Step(1, 2)
		if got := optimiser.Norm; math.Abs(got-norm) > 1e-4 {
			t.Fatalf("step %g: norm %g, want %g", step, got, norm)
		}
		for i := range w {
			g := w[i] * min(1, clip/norm)
			mean[i], square[i] = 0.9*mean[i]+0.1*g, 0.999*square[i]+0.001*g*g
			w[i] -= rate * (decay*w[i] + mean[i]/(1-math.Pow(0.9, step))/(math.Sqrt(square[i]/(1-math.Pow(0.999, step)))+1e-8))
			if math.Abs(float64(p.Data[i])-w[i]) > 1e-4 || p.Grad[i] != 0 {
				t.Fatalf("step %g: weight %g with gradient %g, want %g and 0", step, p.Data[i], p.Grad[i], w[i])
			}
		}
	}
}

func TestRMSpropAndSGDFollowTheirAlgorithms(t *testing.T) {
	const rate = 0.1
	for _, rule := range []nn.Rule{nn.RMSprop, nn.SGD} {
		p := &nn.Param{Tensor: nn.Tensor{Rows: 1, Cols: 1, Data: []float32{3}}}
		optimiser := nn.Optimiser{Rule: rule, Clip: 2}
		optimiser.Add(p, rate)
		w, square := 3.0, 0.0
		for step := range 15 {
			copy(p.Grad, p.Data)
			optimiser.Step(0.5, 1)
			g := min(w, 2)
			if square = 0.9*square + 0.1*g*g; rule == nn.RMSprop {
				g /= math.Sqrt(square) + 1e-7
			}
			if w -= 0.5 * rate * g; math.Abs(float64(p.Data[0])-w) > 1e-4 || p.Grad[0] != 0 {
				t.Fatalf("rule %d, step %d: weight %g with gradient %g, want %g and 0", rule, step, p.Data[0], p.Grad[0], w)
			}
		}
	}
}

// The expected states follow the equations in PyTorch's documentation of nn.GRU.
func TestGRUFollowsItsEquations(t *testing.T) {
	stored := map[string][]float32{"input.weight": {0.5, -1, 2}, "input.bias": {0.1, 0.2, 0.3}, "forwards": {1.5, 0.7, -0.8}, "state_bias": {0.4}}
	gru := nn.Load(func(name string, _, _ int) ([]float32, error) { return stored[name], nil }).RNN(nn.GRU, 1, 1, false)
	inputs, h := []float32{1, -0.5, 0.25}, 0.0
	got := gru.Apply(new(nn.Tape), &nn.Tensor{Rows: 3, Cols: 1, Data: inputs}, []int{3})
	for i, input := range inputs {
		x := float64(input)
		reset, update := 1/(1+math.Exp(-(0.5*x+0.1+1.5*h))), 1/(1+math.Exp(-(-x+0.2+0.7*h)))
		if h = (1-update)*math.Tanh(2*x+0.3+reset*(-0.8*h+0.4)) + update*h; math.Abs(float64(got.Data[i])-h) > 1e-5 {
			t.Errorf("step %d: state %g, want %g", i, got.Data[i], h)
		}
	}
}

func TestScheduleWarmsUpThenDecays(t *testing.T) {
	var got []float64
	for step := range 6 {
		got = append(got, nn.Schedule(step, 6, 0.34))
	}
	if want := []float64{0.5, 1, 1, 0.75, 0.5, 0.25}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDropoutKeepsTheMeanAndOnlyActsInTraining(t *testing.T) {
	x := &nn.Tensor{Rows: 1000, Cols: 100, Data: slices.Repeat([]float32{1}, 100000)}
	var tape nn.Tape
	if tape.Dropout(x, 0.2) != x {
		t.Error("dropout changed a tensor outside training")
	}
	tape.Train(1)
	var sum, zeros float64
	for _, v := range tape.Dropout(x, 0.2).Data {
		sum += float64(v)
		if v == 0 {
			zeros++
		}
	}
	if math.Abs(zeros/1e5-0.2) > 0.005 || math.Abs(sum/1e5-1) > 0.01 {
		t.Errorf("dropped %g with mean %g, want 0.2 and 1", zeros/1e5, sum/1e5)
	}
}
