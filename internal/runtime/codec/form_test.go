package codec_test

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/codec"
)

// formats is laid out as the emitter lays out a struct with the config's types.
type formats struct {
	At      *time.Time                `json:"at,omitzero"`
	Days    []time.Time               `json:"days,omitzero" wire:"date"`
	Created toolc.Nullable[time.Time] `json:"created,omitzero" wire:"unix"`
	Since   *time.Time                `json:"since,omitzero" wire:"unix-string"`
	Price   *json.Number              `json:"price,omitzero" wire:"string"`
	Serial  *int32                    `json:"serial,omitzero" wire:"string"`
	Rate    *string                   `json:"rate,omitzero" wire:"number"`
	Share   *big.Rat                  `json:"share,omitzero" wire:"number"`
	Address *netip.Addr               `json:"address,omitzero" wire:"string"`
	Totals  map[string]big.Int        `json:"totals,omitzero" wire:"number"`
}

func TestFormattedValuesTravelAsTheirSchemaSays(t *testing.T) {
	tests := []struct{ name, read, written string }{
		{name: "a time", read: `{"at":"2030-01-31T09:00:00.5+02:00"}`},
		{name: "a time without a zone", read: `{"at":"2030-01-31 09:00:00"}`, written: `{"at":"2030-01-31T09:00:00Z"}`},
		{name: "dates", read: `{"days":["2030-01-31"]}`},
		{name: "a local date", read: `{"days":["2030-01-31T00:30:00+0200"]}`, written: `{"days":["2030-01-31"]}`},
		{name: "seconds", read: `{"created":1896080400}`},
		{name: "seconds in quotes", read: `{"since":"1896080400"}`},
		{name: "a small integer with a point", read: `{"serial":7.0}`, written: `{"serial":"7"}`},
		{name: "seconds that are null", read: `{"created":null}`},
		{name: "a decimal in quotes", read: `{"price":"19.90"}`},
		{name: "a decimal without them", read: `{"price":19.90}`, written: `{"price":"19.90"}`},
		{name: "an integer in quotes", read: `{"serial":"-7"}`},
		{name: "a number as a string", read: `{"rate":0.10}`},
		{name: "a number for a type that reads text", read: `{"share":3}`},
		{name: "text", read: `{"address":"127.0.0.1"}`},
		{name: "a type whose methods need an address", read: `{"totals":{"a":18446744073709551616}}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var value formats
			if err := codec.UnmarshalWhole([]byte(test.read), &value); err != nil {
				t.Fatal(err)
			}
			want := test.read
			if test.written != "" {
				want = test.written
			}
			if got, err := codec.Marshal(value); err != nil || string(got) != want {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestWhatAFormatCannotHoldIsAMismatch(t *testing.T) {
	const answer = `{"at":"soon","created":1896080400000,"price":"free","serial":"2147483648","address":"?"}`
	var value formats
	faults := faultsOf(codec.Unmarshal([]byte(answer), &value))
	want := []string{
		"/at must be a time such as 2030-01-31T09:00:00Z, got a string",
		"/created must be a time such as 2030-01-31T09:00:00Z, got a number",
		"/price must be a number, got a string",
		"/serial must be a valid int32, got a string",
		"/address must be a valid netip.Addr, got a string",
	}
	if !slices.Equal(faults, want) || !reflect.DeepEqual(value, formats{}) {
		t.Errorf("got %+v and the faults %q", value, faults)
	}
}

func TestAnyTimeSurvivesTheRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		moment := time.Unix(random.Int64N(1<<36)-1<<31, 0).UTC()
		day := time.Date(moment.Year(), moment.Month(), moment.Day(), 0, 0, 0, 0, time.UTC)
		want := formats{At: &moment, Days: []time.Time{day}, Created: toolc.Some(moment)}
		var got formats
		data, err := codec.Marshal(want)
		if err != nil || codec.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v came back from %s as %+v, %v", moment, data, got, err)
		}
	}
}

func TestAVariantThatIsAStringIsNoNumber(t *testing.T) {
	var number int64
	if err := codec.UnmarshalVariant([]byte(`"7"`), &number); err == nil {
		t.Errorf("read %d", number)
	}
}

func FuzzFormats(f *testing.F) {
	f.Add(`{"at":"2030-01-31t09:00z","days":["2030-01-31"],"created":"1e3","price":1e400,"totals":{"a":"7"},"x":1}`)
	f.Fuzz(func(t *testing.T, text string) {
		var lenient, whole formats
		misfits := faultsOf(codec.Unmarshal([]byte(text), &lenient))
		all := faultsOf(codec.UnmarshalWhole([]byte(text), &whole))
		if len(all) < len(misfits) || !slices.Equal(all[:len(misfits)], misfits) {
			t.Errorf("got %q with the keys, and %q without", all, misfits)
		}
	})
}
