UCLASS()
class GAME_API GAME_ALIGNED(8) Hero : public Actor {
  GENERATED_BODY()

public:
  UPROPERTY(EditAnywhere, meta = (Min = "0"))
  float health;
  Q_PROPERTY(int size READ size)
  UFUNCTION(Server) void jump() {}
};

TEST_CASE("a hero jumps", "[game]") {
  int local = 1;

  SECTION("twice") {
    HIT();
  }
}
