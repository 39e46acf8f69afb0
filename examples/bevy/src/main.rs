//! The hero runs with the arrow keys. Save any picture in examples/art to see it change.

use bevy::prelude::*;
use bevy::window::WindowResolution;
use bevy_packrat::{AtlasSprite, PackratPlugin};

const ZOOM: f32 = 3.0;
const GROUND: f32 = -58.0;
const RUNNING_SPEED: f32 = 80.0;

#[derive(Component)]
struct Hero;

fn main() -> AppExit {
    let window = Window { title: "packrat in Bevy".into(), resolution: WindowResolution::new(960, 540), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { file_path: "../../dist".into(), ..default() })
        .set(ImagePlugin::default_nearest());

    let mut app = App::new();
    app.add_plugins((plugins, PackratPlugin));
    #[cfg(feature = "follow")]
    app.add_plugins(bevy_packrat::FollowPlugin::default());
    app.insert_resource(UiScale(ZOOM)).add_systems(Startup, spawn).add_systems(Update, run).run()
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let hero = assets.load("hero/atlas.json");
    let world = assets.load("world/atlas.json");
    let ui = assets.load("ui/atlas.json");

    commands.spawn((Camera2d, Transform::from_scale(Vec2::splat(1.0 / ZOOM).extend(1.0))));
    commands.spawn((AtlasSprite::frame(world.clone(), "backdrop"), Transform::from_xyz(0.0, 0.0, -2.0)));
    for column in 0..20 {
        for (tile, y) in [("tiles/grass", GROUND - 8.0), ("tiles/dirt", GROUND - 24.0)] {
            commands.spawn((
                AtlasSprite::frame(world.clone(), tile),
                Transform::from_xyz(column as f32 * 16.0 - 152.0, y, -1.0),
            ));
        }
    }
    commands.spawn((AtlasSprite::frame(world.clone(), "props/tree"), Transform::from_xyz(90.0, GROUND, -1.0)));
    commands.spawn((AtlasSprite::animation(world, "coin"), Transform::from_xyz(0.0, GROUND + 24.0, -1.0)));
    commands.spawn((AtlasSprite::animation(hero, "idle"), Transform::from_xyz(-88.0, GROUND, 0.0), Hero));

    let panel = Node {
        margin: px(6).all(),
        padding: px(6).all(),
        column_gap: px(2),
        align_items: AlignItems::Start,
        ..default()
    };
    let heart = || (AtlasSprite::frame(ui.clone(), "heart"), Node::default());
    let background = ImageNode { visual_box: VisualBox::BorderBox, ..default() };
    commands.spawn((AtlasSprite::frame(ui.clone(), "panel"), panel, background, children![heart(), heart(), heart()]));
}

fn run(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    hero: Single<(&mut AtlasSprite, &mut Sprite, &mut Transform), With<Hero>>,
) {
    let (mut art, mut sprite, mut transform) = hero.into_inner();
    let direction = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    if direction == 0.0 {
        art.play("idle");
    } else {
        art.play("run");
        sprite.flip_x = direction < 0.0;
        transform.translation.x += direction * RUNNING_SPEED * time.delta_secs();
    }
}
