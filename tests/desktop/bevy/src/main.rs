//! The game that bevy_test.go watches. It draws the screen that love/main.lua draws, or else scene.json.

mod scene;

use std::time::Duration;
use std::{env, fs, thread};

use bevy::camera::CompositingSpace;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::{PresentMode, WindowResolution};
use bevy_packrat::{Atlas, AtlasSprite, FollowPlugin, Following, PackratPlugin, PackratSystems};

const HEIGHT: u32 = 144;

#[derive(Resource)]
struct Stage {
    width: u32,
    hero: Handle<Atlas>,
    bench: bool,
}

impl Stage {
    /// Turns a place on the screen into one in the world.
    fn at(&self, x: f32, y: f32) -> Transform {
        Transform::from_xyz(x - self.width as f32 / 2.0, HEIGHT as f32 / 2.0 - y, 0.0)
    }
}

/// One of the pixels by which the game tells its state.
#[derive(Component)]
struct Indicator(usize);

fn main() -> AppExit {
    let has_scene = fs::exists("scene.json").unwrap();
    let width = if has_scene { scene::WIDTH } else { 256 };
    let window = Window {
        resolution: WindowResolution::new(width, HEIGHT).with_scale_factor_override(1.0),
        position: WindowPosition::At(IVec2::ZERO),
        present_mode: PresentMode::AutoNoVsync,
        ..default()
    };
    let assets = AssetPlugin { file_path: env::current_dir().unwrap().to_str().unwrap().into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(ImagePlugin::default_nearest())
        .set(assets);

    let mut app = App::new();
    app.add_plugins((plugins, PackratPlugin, FollowPlugin::default().name("copy/atlas@0.5x.json", "hero")));
    #[cfg(feature = "screen")]
    app.insert_resource(bevy::winit::WinitSettings::continuous())
        .register_required_components_with::<Camera2d, _>(|| Msaa::Off);
    let hero = app.world().resource::<AssetServer>().load("dist/hero/atlas.json");
    app.insert_resource(Stage { width, hero, bench: env::var_os("BENCH").is_some() })
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, add_indicators)
        .add_systems(Update, (indicate, obey))
        .add_systems(PostUpdate, report_changes.after(PackratSystems));
    if has_scene {
        app.add_systems(Update, (scene::update, scene::report_ends).chain());
        app.world_mut().spawn(Camera2d);
    } else {
        app.add_systems(Update, show_each_frame);
        // The other engines blend so, and the stage expects it.
        app.world_mut().spawn((Camera2d, CompositingSpace::Srgb));
    }
    app.run()
}

fn add_indicators(mut commands: Commands, stage: Res<Stage>) {
    for number in 0..4 {
        commands.spawn((
            Indicator(number),
            Sprite::from_color(Color::BLACK, Vec2::ONE),
            stage.at(number as f32 + 0.5, 128.5),
        ));
    }
}

fn indicate(
    mut indicators: Query<(&Indicator, &mut Sprite)>,
    mut drawn: Local<u8>,
    stage: Res<Stage>,
    following: Res<Following>,
    atlases: Res<Assets<Atlas>>,
) {
    *drawn = drawn.wrapping_add(1);
    let pages = atlases.get(&stage.hero).map_or(0, |atlas| atlas.pages().len());
    let values = [*drawn, following.connected().into(), following.problems().len() as u8, pages as u8];
    for (indicator, mut sprite) in &mut indicators {
        let value = values[indicator.0];
        sprite.color = Color::srgb_u8(value, value, value);
    }
    if !stage.bench {
        thread::sleep(Duration::from_millis(20));
    }
}

/// A sprite stays when its frame goes, so that the client has to hide it, and to show it when it returns.
fn show_each_frame(
    mut commands: Commands,
    mut shown: Local<HashSet<String>>,
    stage: Res<Stage>,
    atlases: Res<Assets<Atlas>>,
) {
    for frame in atlases.get(&stage.hero).map_or(&[][..], Atlas::frames) {
        if stage.bench && frame.key.len() != 1 || !shown.insert(frame.key.clone()) {
            continue;
        }
        let slot = frame.key.bytes().next().unwrap_or_default().wrapping_sub(b'a');
        let place = stage.at(f32::from(slot % 4) * 64.0 + 32.0, f32::from(slot / 4) * 64.0 + 32.0);
        commands.spawn((AtlasSprite::frame(stage.hero.clone(), &frame.key), place));
    }
}

/// The test gives an order by making a file of its name.
fn obey(mut exit: MessageWriter<AppExit>, server: Res<AssetServer>) {
    if fs::remove_file("quit").is_ok() {
        println!("obeyed quit");
        exit.write(AppExit::Success);
    }
    if fs::remove_file("reload").is_ok() {
        println!("obeyed reload");
        server.reload("dist/hero/atlas.json");
    }
}

/// A whole page replaces the buffer of a page's pixels, and a patch does not.
fn report_changes(
    mut events: MessageReader<AssetEvent<Atlas>>,
    mut buffers: Local<Vec<usize>>,
    stage: Res<Stage>,
    atlases: Res<Assets<Atlas>>,
    images: Res<Assets<Image>>,
) {
    let Some(atlas) = atlases.get(&stage.hero) else { return };
    if !events.read().any(|event| event.is_modified(&stage.hero) || event.is_added(&stage.hero)) {
        return;
    }
    let pages: Vec<_> = atlas.pages().iter().filter_map(|page| images.get(page)).collect();
    let now: Vec<_> = pages.iter().map(|page| page.data.as_ref().unwrap().as_ptr().addr()).collect();
    if now == *buffers {
        println!("patched");
    }
    *buffers = now;
    if let Some(page) = pages.first() {
        println!("page {:?} with {} levels", page.texture_descriptor.format, page.texture_descriptor.mip_level_count);
    }
}
