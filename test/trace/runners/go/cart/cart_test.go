package cart

import (
	"fmt"
	"os"
	"testing"
)

func Test_fn_7_r1_AddsAnItem(t *testing.T) {}

func TestCart(t *testing.T) {
	t.Run("fn-7 R2 totals", func(t *testing.T) {
		for _, count := range []int{1, 2, 3} {
			t.Run(fmt.Sprintf("sums %d items", count), func(t *testing.T) {
				if count == 2 {
					t.Errorf("count is %d", count)
				}
			})
		}
	})

	t.Run("fn-7 R3 pays", func(t *testing.T) {
		t.Skip("no gateway")
	})
}

// fn-7 R4: the cart survives a reload.
func TestSurvivesAReload(t *testing.T) {
	t.Run("with one item", func(t *testing.T) {})
}

func TestRefusesAnEmptyCart(t *testing.T) {
	// fn-7:R5
}

// fn-7:R6
func TestSyncsAtTheSecondTry(t *testing.T) {
	if os.Remove("tried") != nil {
		os.WriteFile("tried", nil, 0o600)
		t.Fatal("offline")
	}
}

// fn-7:R7
func TestNeverSyncs(t *testing.T) {
	t.Fatal("offline")
}

func TestCitesNothing(t *testing.T) {
	t.Fatal("wrong")
}
