Import-Module dep

$script:Limit = 10

enum State {
    Open
}

class Cart : Base {
    hidden [int[]] $Items

    [int] Size() {
        return 1
    }
}

Describe 'the cart' {
}

<# A NOTE.
function Fake {
#>
function global:Get-Total
{
    param($Tax)
    $sum = HIT
}
