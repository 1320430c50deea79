use dep;

sub usage { print "sub fake {" }

package Shop::Cart;

our $VERSION = '1.0';
use constant LIMIT => 10;
use constant {
    LOW => 1,
};
has items => (is => 'ro');

=head1 NAME

sub unreal {

=cut

# a NOTE
sub total
{
    my $last = $#items;
    s/[{]//;
    return HIT;
}
